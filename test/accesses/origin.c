// A jump from the start of one object into another is stopped. One from elsewhere in it may be a
// base pointer's luck, and is stopped only under check_any_origin.
//
// RUN: %cc_all -O2 %s %S/Inputs/elsewhere.c -o %t && %t right
// RUN: %aborts %t wrong block 2>&1 | FileCheck %s -DBY='a store'
// RUN: %aborts %t wrong libc 2>&1 | FileCheck %s -DBY='a call'
// RUN: %aborts %t wrong array 2>&1 | grep stack-buffer-overflow
// RUN: %t wrong inside
// RUN: %aborts env SECHEAP_OPTIONS=profile=strict %t wrong inside 2>&1 | FileCheck %s -DBY='a store'
// RUN: env SECHEAP_OPTIONS=check_origin=0 %t wrong block
// RUN: %aborts env SECHEAP_OPTIONS=check_origin=0 %t wrong outside

// CHECK: ERROR: SecHeap: heap-buffer-overflow in [[BY]]
// CHECK-NEXT: of a 100-byte block, from which its pointer derives; check_origin=0 allows this

#include "Inputs/elsewhere.h"
#include "testing.h"

static ptrdiff_t distance(const char *from, const char *to) {
  return OPAQUE((intptr_t)to - (intptr_t)from);
}

int main(int argc, char **argv) {
  char array[100], *block = allocate(100), *other = allocate(200);
  const ptrdiff_t jump = distance(block, other);
  store_at(block, is_wrong_in(argv, "block") ? jump : 99);
  store_at(block + 1, is_wrong_in(argv, "inside") ? jump : 98);
  store_at(block, is_wrong_in(argv, "outside") ? jump + 200 : 99);
  store_at(array, is_wrong_in(argv, "array") ? distance(array, other) : 99);
  memset(block + (is_wrong_in(argv, "libc") ? jump : 50), 0, OPAQUE(50));
  memset(block + OPAQUE(jump), 0, OPAQUE(0));
}
