// An overflow that runs on from any block meets a guard page before it leaves its slab, by either
// method.
// RUN: %cc %s -o %t
// RUN: %preload %t right 48
// RUN: %faults %preload %t wrong 48
// RUN: %preload SECHEAP_OPTIONS=guard_method=mprotect %t right 6000
// RUN: %faults %preload SECHEAP_OPTIONS=guard_method=mprotect %t wrong 6000
// RUN: not %preload SECHEAP_OPTIONS=guard_percent=0 %t right 48 2>&1 | grep 'failed: at < end'

#include "pages.h"

int main(int argc, char **argv) {
  const size_t size = to_size(argv[2]);
  const size_t least = 16 * page_size(),
               slab_bytes = size < KIB || least > 256 * KIB ? least : 256 * KIB;
  char *block = NULL;
  for (size_t count = 0; count * size < 8 * MIB; count++) {
    block = allocate(size);
    const uintptr_t end = ((uintptr_t)block / slab_bytes + 1) * slab_bytes;
    uintptr_t at = (uintptr_t)block / page_size() * page_size();
    while (count % 64 == 0 && at < end && is_readable(at))
      at += page_size();
    REQUIRE(at < end);
  }
  store_bytes(block, 'x', is_wrong(argv) ? slab_bytes : size);
}
