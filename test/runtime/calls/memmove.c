// memmove may shift a block's contents up to its end, and not one byte more.
// RUN: %cc %s -o %t && %preload %t right
// RUN: %aborts %preload %t wrong 2>&1 | FileCheck %s
// RUN: %cc -DFORTIFIED %s -o %t && %preload %t right
// RUN: %aborts %preload %t wrong 2>&1 | FileCheck %s

// CHECK: ERROR: SecHeap: heap-buffer-overflow in {{(__)?}}memmove
// CHECK-NEXT: WRITE of 13 bytes at 0x{{[0-9a-f]+}}: 1 byte past the end of a 13-byte block

#include "Inputs/calls.h"

int main(int argc, char **argv) {
  char *block = allocate(13);
  store_bytes(block, 'x', 13);
  block[0] = 'a';
  REQUIRE(memmove(block + 1, block, 12 + is_wrong(argv)) == block + 1);
  REQUIRE(block[1] == 'a' && all_bytes_are(block + 2, 'x', 11));
  free(block);
}
