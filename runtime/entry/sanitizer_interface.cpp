// compiler-rt's <sanitizer/allocator_interface.h>.
#include "bind/hooks.h"
#include "entry/api.h"

namespace {

secheap_stats currentStats() {
  secheap_stats stats;
  secheap_own_get_stats(&stats, sizeof stats);
  return stats;
}

} // namespace

SECHEAP_INTERFACE size_t __sanitizer_get_estimated_allocated_size(size_t size) { return size; }

SECHEAP_INTERFACE int __sanitizer_get_ownership(const void *p) {
  return p && secheap_own_base(p) == p;
}

SECHEAP_INTERFACE const void *__sanitizer_get_allocated_begin(const void *p) {
  // The end of a block is no part of it, unless the block is empty.
  const void *base = secheap_own_base(p);
  return base == p || secheap_own_range(p) > 0 ? base : nullptr;
}

SECHEAP_INTERFACE size_t __sanitizer_get_allocated_size(const void *p) {
  return p && secheap_own_base(p) == p ? secheap_own_range(p) : 0;
}

SECHEAP_INTERFACE size_t __sanitizer_get_allocated_size_fast(const void *p) {
  const ptrdiff_t size = secheap_own_range(p);
  return size < 0 ? 0 : size;
}

SECHEAP_INTERFACE size_t __sanitizer_get_current_allocated_bytes() {
  return currentStats().live_bytes;
}

SECHEAP_INTERFACE size_t __sanitizer_get_heap_size() { return currentStats().mapped_bytes; }

SECHEAP_INTERFACE size_t __sanitizer_get_free_bytes() {
  const secheap_stats stats = currentStats();
  return stats.mapped_bytes > stats.live_bytes ? stats.mapped_bytes - stats.live_bytes : 0;
}

// What is unmapped is no longer the heap's.
SECHEAP_INTERFACE size_t __sanitizer_get_unmapped_bytes() { return 0; }

SECHEAP_INTERFACE void __sanitizer_purge_allocator() { secheap_own_purge(); }

SECHEAP_INTERFACE int __sanitizer_install_malloc_and_free_hooks(secheap::bind::MallocHook onMalloc,
                                                                secheap::bind::FreeHook onFree) {
  return secheap_own_install_hooks(onMalloc, onFree);
}

// libFuzzer brings a definition of the function above that knows nothing of this heap. With --wrap,
// its call comes here instead.
SECHEAP_INTERFACE int
__wrap___sanitizer_install_malloc_and_free_hooks(secheap::bind::MallocHook onMalloc,
                                                 secheap::bind::FreeHook onFree) {
  return secheap_own_install_hooks(onMalloc, onFree);
}
