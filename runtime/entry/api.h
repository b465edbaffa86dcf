// This copy's definitions of the functions in secheap.h. Where another copy has the heap, each
// passes the call on to that.
#pragma once

#include "entry/hooks.h"
#include "entry/parameters.h"

#pragma GCC visibility push(default)
#include "secheap.h"
#pragma GCC visibility pop

// X(name after "secheap_", result, (parameters))
#define SECHEAP_LOOKUP_API(X)                                                                      \
  X(range, ptrdiff_t, (const void *))                                                              \
  X(base, void *, (const void *))
#define SECHEAP_HEAP_API(X)                                                                        \
  X(malloc_batch, size_t, (size_t, size_t, void **))                                               \
  X(free_batch, void, (void *const *, size_t))                                                     \
  X(heap_create, secheap_heap *, ())                                                               \
  X(heap_malloc, void *, (secheap_heap *, size_t))                                                 \
  X(heap_calloc, void *, (secheap_heap *, size_t, size_t))                                         \
  X(heap_aligned_alloc, void *, (secheap_heap *, size_t, size_t))                                  \
  X(heap_destroy, void, (secheap_heap *))                                                          \
  X(get_stats, void, (secheap_stats *, size_t))                                                    \
  X(check_heap, size_t, ())
// The last two serve the sanitizers' interface, and are not exported.
#define SECHEAP_API(X)                                                                             \
  SECHEAP_LOOKUP_API(X)                                                                            \
  SECHEAP_HEAP_API(X)                                                                              \
  X(purge, void, ())                                                                               \
  X(install_hooks, int, (secheap::entry::MallocHook, secheap::entry::FreeHook))

#define SECHEAP_DECLARE_API(name, result, parameters)                                              \
  extern "C" SECHEAP_HIDDEN result secheap_own_##name parameters;
SECHEAP_API(SECHEAP_DECLARE_API)

#define SECHEAP_EXPORT_API(name, result, parameters)                                               \
  result secheap_##name parameters __attribute__((alias("secheap_own_" #name)));
