// What one copy of the runtime offers the others in its process.
#pragma once

#include "bind/hooks.h"
#include "bind/host.h"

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
// The last three serve pools and the sanitizers' interface, and are not exported.
#define SECHEAP_API(X)                                                                             \
  SECHEAP_LOOKUP_API(X)                                                                            \
  SECHEAP_HEAP_API(X)                                                                              \
  X(carve, void, (uintptr_t, size_t, int))                                                         \
  X(purge, void, ())                                                                               \
  X(install_hooks, int, (secheap::bind::MallocHook, secheap::bind::FreeHook))

namespace secheap::bind {

// Others find it by Module::runtimeCopy. They may be of another release, so a change to this needs
// a new SECHEAP_NOTE_TYPE.
struct Copy {
  void (*start)();
  host::Functions heap;
#define SECHEAP_API_MEMBER(name, result, parameters) result(*name) parameters;
  SECHEAP_API(SECHEAP_API_MEMBER)
};

} // namespace secheap::bind
