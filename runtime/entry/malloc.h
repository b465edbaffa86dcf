// The runtime's own definitions of the C allocation functions.
#pragma once

#include "base/parameters.h"
#include "heap/heap.h"
#include "report/error.h"

// X(name, result, (parameters))
#define SECHEAP_MALLOC_FAMILY(X)                                                                   \
  X(malloc, void *, (size_t))                                                                      \
  X(calloc, void *, (size_t, size_t))                                                              \
  X(realloc, void *, (void *, size_t))                                                             \
  X(free, void, (void *))                                                                          \
  X(memalign, void *, (size_t, size_t))                                                            \
  X(aligned_alloc, void *, (size_t, size_t))                                                       \
  X(posix_memalign, int, (void **, size_t, size_t))                                                \
  X(valloc, void *, (size_t))                                                                      \
  X(pvalloc, void *, (size_t))                                                                     \
  X(malloc_usable_size, size_t, (void *))

#define SECHEAP_DECLARE_OWN(name, result, parameters)                                              \
  extern "C" SECHEAP_HIDDEN result secheap_own_##name parameters;
SECHEAP_MALLOC_FAMILY(SECHEAP_DECLARE_OWN)
SECHEAP_DECLARE_OWN(reallocarray, void *, (void *, size_t, size_t))

namespace secheap::entry {

void *reallocate(void *block, size_t size, report::Caller caller);

// As calloc, memalign, aligned_alloc and posix_memalign.
void *allocateZeroed(size_t size, heap::Bucket bucket);
void *allocateAligned(size_t alignment, size_t size, heap::Bucket bucket);
void *allocateAlignedAsC(size_t alignment, size_t size, heap::Bucket bucket);
int allocateInto(void **result, size_t alignment, size_t size, heap::Bucket bucket);

inline size_t wholePages(size_t size) {
  return alignDown(saturatingAdd(size, os::pageSize() - 1), os::pageSize());
}

} // namespace secheap::entry
