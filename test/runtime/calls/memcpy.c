// memcpy may fill a block, and not one byte more.
// RUN: %cc %s -o %t && %preload %t right
// RUN: %aborts %preload %t wrong 2>&1 | FileCheck %s
// RUN: %cc -DFORTIFIED %s -o %t && %preload %t right
// RUN: %aborts %preload %t wrong 2>&1 | FileCheck %s

// CHECK: ERROR: SecHeap: heap-buffer-overflow in {{(__)?}}memcpy
// CHECK-NEXT: WRITE of 14 bytes at 0x{{[0-9a-f]+}}: 1 byte past the end of a 13-byte block

#include "Inputs/calls.h"

int main(int argc, char **argv) {
  char *block = allocate(13);
  size_t count = 13 + is_wrong(argv);
  REQUIRE(memcpy(block, letters(count), count) == block);
  REQUIRE(memcmp(block, letters(13), 13) == 0);
  free(block);
}
