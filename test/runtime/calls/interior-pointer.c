// A call is held to what is left of the block, from any offset in a block of any size.
// RUN: %cc %s -o %t && %preload %t right 100 && %preload %t right 5000000
// RUN: %aborts %preload %t wrong 100 2>&1 | FileCheck %s -DSIZE=100
// RUN: %aborts %preload %t wrong 4096 2>&1 | FileCheck %s -DSIZE=4096
// RUN: %aborts %preload %t wrong 131072 2>&1 | FileCheck %s -DSIZE=131072
// RUN: %aborts %preload %t wrong 5000000 2>&1 | FileCheck %s -DSIZE=5000000

// CHECK: ERROR: SecHeap: heap-buffer-overflow in memset
// CHECK-NEXT: WRITE of 11 bytes at 0x{{[0-9a-f]+}}: 1 byte past the end of a [[SIZE]]-byte block

#include "testing.h"

int main(int argc, char **argv) {
  size_t size = to_size(argv[2]);
  char *block = allocate(size);
  memset(block + size - 10, 0, 10 + is_wrong(argv));
  free(block);
}
