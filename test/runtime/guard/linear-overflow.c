// An overflow that runs on through a full heap meets a guard page, by either method.
// RUN: %cc %s -o %t
// RUN: %preload %t right 48
// RUN: %faults %preload %t wrong 48
// RUN: %faults %preload SECHEAP_OPTIONS=guard_method=madvise %t wrong 48
// RUN: %faults %preload SECHEAP_OPTIONS=guard_method=mprotect %t wrong 48
// RUN: %faults %preload SECHEAP_OPTIONS=guard_method=madvise %t wrong 6000
// RUN: %faults %preload SECHEAP_OPTIONS=guard_method=mprotect %t wrong 6000

#include "testing.h"

int main(int argc, char **argv) {
  size_t size = to_size(argv[2]);
  char *block = allocate(size);
  // Without neighbours, the overflow would fault at the end of the heap, guards or not.
  for (size_t total = 0; total < 16 * MIB; total += size)
    allocate(size);
  store_bytes(block, 'x', is_wrong(argv) ? 4 * MIB : size);
}
