// A run past the end of a large block faults before it can reach the next one.
// RUN: %cc %s -o %t
// RUN: %preload %t right 1048576
// RUN: %faults %preload SECHEAP_OPTIONS=guard_method=madvise %t wrong 1048576
// RUN: %faults %preload SECHEAP_OPTIONS=guard_method=mprotect %t wrong 1048576
// RUN: %faults %preload %t wrong 300001

#include "testing.h"

int main(int argc, char **argv) {
  size_t size = to_size(argv[2]);
  char *blocks[9];
  for (size_t i = 0; i < COUNT_OF(blocks); i++)
    blocks[i] = allocate(size);
  store_bytes(blocks[4], 'x', is_wrong(argv) ? 2 * size : size);
}
