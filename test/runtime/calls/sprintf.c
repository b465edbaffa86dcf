// sprintf needs room for all that it formats, and the terminator.
// RUN: %cc %s -o %t && %preload %t right
// RUN: %aborts %preload %t wrong 2>&1 | FileCheck %s
// RUN: %cc -DFORTIFIED %s -o %t && %preload %t right
// RUN: %aborts %preload %t wrong 2>&1 | FileCheck %s

// CHECK: ERROR: SecHeap: heap-buffer-overflow in {{(__)?}}sprintf
// CHECK-NEXT: WRITE of 14 bytes at 0x{{[0-9a-f]+}}: 1 byte past the end of a 13-byte block

#include "Inputs/calls.h"

int main(int argc, char **argv) {
  char *block = allocate(13);
  REQUIRE(sprintf(block, "%d %.1f %s", 42, 0.5, letters(5 + is_wrong(argv))) == 12);
  REQUIRE(strcmp(block, "42 0.5 vwxyz") == 0);
  free(block);
}
