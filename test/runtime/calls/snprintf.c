// snprintf may cut its output off at the block's end, and not one byte later.
// RUN: %cc %s -o %t && %preload %t right
// RUN: %aborts %preload %t wrong 2>&1 | FileCheck %s
// RUN: %cc -DFORTIFIED %s -o %t && %preload %t right
// RUN: %aborts %preload %t wrong 2>&1 | FileCheck %s

// CHECK: ERROR: SecHeap: heap-buffer-overflow in {{(__)?}}snprintf
// CHECK-NEXT: WRITE of 14 bytes at 0x{{[0-9a-f]+}}: 1 byte past the end of a 13-byte block

#include "Inputs/calls.h"

int main(int argc, char **argv) {
  char *block = allocate(13);
  REQUIRE(snprintf(block, 13 + is_wrong(argv), "%d %s", 42, letters(26)) == 29);
  REQUIRE(strcmp(block, "42 abcdefghi") == 0);
  free(block);
}
