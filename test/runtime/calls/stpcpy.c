// stpcpy needs room for the terminator, and returns its address.
// RUN: %cc %s -o %t && %preload %t right
// RUN: %aborts %preload %t wrong 2>&1 | FileCheck %s
// RUN: %cc -DFORTIFIED %s -o %t && %preload %t right
// RUN: %aborts %preload %t wrong 2>&1 | FileCheck %s

// CHECK: ERROR: SecHeap: heap-buffer-overflow in {{(__)?}}stpcpy
// CHECK-NEXT: WRITE of 14 bytes at 0x{{[0-9a-f]+}}: 1 byte past the end of a 13-byte block

#include "Inputs/calls.h"

int main(int argc, char **argv) {
  char *block = allocate(13);
  REQUIRE(stpcpy(block, letters(12 + is_wrong(argv))) == block + 12);
  REQUIRE(strcmp(block, letters(12)) == 0);
  free(block);
}
