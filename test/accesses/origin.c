// A pointer that is kept in another block looks like a jump, unless check_origin is off. An access
// outside every block is stopped either way.
// RUN: %secheap_cc -fsanitize=secheap -fsanitize-secheap-level=all -O2 %s -o %t
// RUN: %aborts %t right 2>&1 | FileCheck %s
// RUN: env SECHEAP_OPTIONS=check_origin=0 %t right
// RUN: %aborts env SECHEAP_OPTIONS=check_origin=0 %t wrong

// CHECK: ERROR: SecHeap: heap-buffer-overflow in a store
// CHECK-NEXT: of a 10-byte block, from which its pointer derives; check_origin=0 allows this

#include "testing.h"

int main(int argc, char **argv) {
  char *other = allocate(10);
  char *block = allocate(20);
  other[OPAQUE((intptr_t)block - (intptr_t)other) + 19 + is_wrong(argv)] = 1;
  OPAQUE(block);
}
