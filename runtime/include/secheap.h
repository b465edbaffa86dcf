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

/* Allocates `count` blocks of `size` bytes into `blocks`, and returns how many it made: fewer only
 * if memory ran out. Each is an ordinary block. */
size_t secheap_malloc_batch(size_t size, size_t count, void **blocks);

/* Frees each of `count` blocks. Null entries are skipped. */
void secheap_free_batch(void *const *blocks, size_t count);

/* An isolated heap: its blocks of under 132 KiB never share a slab or an address with those of
 * another heap that exists. free and realloc take its blocks too, and realloc keeps them in it. Any
 * thread may use it. */
typedef struct secheap_heap secheap_heap; /* NOLINT(modernize-use-using): this is C */

/* NULL, with errno set, if there is no memory (ENOMEM) or the process's heap is not SecHeap's
 * (ENOTSUP). */
secheap_heap *secheap_heap_create(void);

/* As malloc, calloc and aligned_alloc. */
void *secheap_heap_malloc(secheap_heap *heap, size_t size);
void *secheap_heap_calloc(secheap_heap *heap, size_t count, size_t size);
void *secheap_heap_aligned_alloc(secheap_heap *heap, size_t alignment, size_t size);

/* Frees the heap and all its blocks at once. Nothing may use either meanwhile. NULL does nothing.
 * Any later use of the heap is reported. */
void secheap_heap_destroy(secheap_heap *heap);

/* For a pool that hands out pieces of one block. Memory that lies in no block is left alone, and
 * freeing or resizing the block ends all its pieces.
 *
 * reserve: nothing may touch these bytes until they are taken.
 * take:    they are a block of their own, for secheap_range and for every check.
 * give:    they are a freed block. Giving them twice is reported. */
void secheap_pool_reserve(void *start, size_t size) SECHEAP_NO_ACCESS(1);
void secheap_pool_take(void *piece, size_t size) SECHEAP_NO_ACCESS(1);
void secheap_pool_give(void *piece, size_t size) SECHEAP_NO_ACCESS(1);

/* Later versions may add members at the end. */
struct secheap_stats {
  size_t live_blocks;
  size_t live_bytes;     /* As the program asked for them. */
  size_t large_blocks;   /* Those of live_blocks that have pages of their own. */
  size_t slab_bytes;     /* In slabs, whether live, free or guard. */
  size_t idle_bytes;     /* Freed, and not yet returned to the kernel. */
  size_t mapped_bytes;   /* Address space for blocks. */
  size_t metadata_bytes; /* The heap's own records. */
  size_t guards;         /* Guards made in slabs so far. */
  size_t missing_guards; /* Guards that were due, but could not be made. */
};

/* Fills the first `size` bytes of `stats`: pass sizeof *stats. Takes time in proportion to the
 * number of slots. */
void secheap_get_stats(struct secheap_stats *stats, size_t size);

/* Checks the canary of every live block. A damaged one is reported, which by default ends the
 * program. Returns their number. */
size_t secheap_check_heap(void);

/* Define this to give the program its own options. SECHEAP_OPTIONS applies over them. It may be
 * called before any constructor has run, and must not allocate. */
__attribute__((visibility("default"))) const char *__secheap_default_options(void);

#ifdef __cplusplus
}
#endif

#endif
