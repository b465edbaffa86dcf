// Under strict, a store that jumps the canary but stays in the slot is found at free.
// RUN: %cc %s -o %t && %preload SECHEAP_OPTIONS=profile=strict %t right
// RUN: %aborts %preload SECHEAP_OPTIONS=profile=strict %t wrong 2>&1 | FileCheck %s
// CHECK: ERROR: SecHeap: heap-buffer-overflow in free

#include "testing.h"

int main(int argc, char **argv) {
  enum { SIZE = 4096 };
  char *block = allocate(SIZE);
  store_bytes(block + SIZE - 1 + (is_wrong(argv) ? 32 : 0), 'x', 1);
  free(block);
}
