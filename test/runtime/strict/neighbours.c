// A damaged canary is found when a neighbour is freed, though its own block never is.
// RUN: %cc %s -o %t
// RUN: %preload SECHEAP_OPTIONS=check_neighbours=1 %t right 1
// RUN: %aborts %preload SECHEAP_OPTIONS=check_neighbours=1 %t wrong 1 2>&1 | FileCheck %s
// RUN: %aborts %preload SECHEAP_OPTIONS=check_neighbours=1 %t wrong 2 2>&1 | FileCheck %s
// RUN: %aborts %preload SECHEAP_OPTIONS=check_neighbours=1 %t wrong -1 2>&1 | FileCheck %s
// RUN: %aborts %preload SECHEAP_OPTIONS=check_neighbours=1 %t wrong -2 2>&1 | FileCheck %s
// RUN: %preload %t wrong 1

// CHECK: ERROR: SecHeap: heap-buffer-overflow in free
// CHECK-NEXT: WRITE past the end of a 40-byte block

#include "pages.h"

int main(int argc, char **argv) {
  enum { COUNT = 300, SIZE = 40 };
  char *blocks[COUNT];
  for (size_t i = 0; i < COUNT; i++)
    blocks[i] = allocate(SIZE);
  qsort(blocks, COUNT, sizeof *blocks, compare_addresses);
  // Five that are close together, and so in one slab.
  char **middle = blocks + 2;
  while (middle[2] - middle[-2] > 2000 || (uintptr_t)middle[2] >> 16 != (uintptr_t)middle[-2] >> 16)
    middle++;
  store_bytes(*middle, 'a', SIZE + is_wrong(argv));
  free(middle[strtol(argv[2], NULL, 10)]);
  _exit(0);
}
