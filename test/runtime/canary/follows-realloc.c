// After realloc the canary stands at the block's new end.
// RUN: %cc %s -o %t
// RUN: %preload %t right 100 105
// RUN: %preload %t right 1000001 1000101
// RUN: %aborts %preload %t wrong 100 105 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong 105 100 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong 1000101 1000001 2>&1 | FileCheck %s

// CHECK: ERROR: SecHeap: heap-buffer-overflow in free

#include "testing.h"

int main(int argc, char **argv) {
  size_t size = to_size(argv[3]);
  char *block = realloc(allocate(to_size(argv[2])), size);
  REQUIRE(block);
  store_bytes(block, 'x', size + is_wrong(argv));
  free(block);
}
