// strncat writes a terminator beyond its count.
// RUN: %cc %s -o %t && %preload %t right
// RUN: %aborts %preload %t wrong 2>&1 | FileCheck %s
// RUN: %cc -DFORTIFIED %s -o %t && %preload %t right
// RUN: %aborts %preload %t wrong 2>&1 | FileCheck %s

// CHECK: ERROR: SecHeap: heap-buffer-overflow in {{(__)?}}strncat
// CHECK-NEXT: WRITE of {{[0-9]+}} bytes at 0x{{[0-9a-f]+}}: 1 byte past the end of a 13-byte block

#include "Inputs/calls.h"

int main(int argc, char **argv) {
  char *block = allocate(13);
  strcpy(block, "12345");
  REQUIRE(strncat(block, letters(26), 7 + is_wrong(argv)) == block);
  REQUIRE(strcmp(block, "12345abcdefg") == 0);
  free(block);
}
