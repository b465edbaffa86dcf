/* SecHeap's C API. docs/api.md has examples. */
#ifndef SECHEAP_H
#define SECHEAP_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The pointer is looked up, never followed, so GCC need not warn of uninitialized bytes. */
#if defined(__GNUC__) && __GNUC__ >= 11 && !defined(__clang__)
#define SECHEAP_NO_ACCESS(index) __attribute__((access(none, index)))
#else
#define SECHEAP_NO_ACCESS(index)
#endif

/* Bytes from p to the end of its live block: 0 at the very end.
 * -1 if p is not in the heap; -2 if it is, but in no live block.
 * Lock-free, constant time, safe in a signal handler. */
ptrdiff_t secheap_range(const void *p) SECHEAP_NO_ACCESS(1);

/* The start of that block, or NULL. */
void *secheap_base(const void *p) SECHEAP_NO_ACCESS(1);

/* Define this to give the program its own options. SECHEAP_OPTIONS applies over them. It may be
 * called before any constructor has run, and must not allocate. */
__attribute__((visibility("default"))) const char *__secheap_default_options(void);

#ifdef __cplusplus
}
#endif

#endif
