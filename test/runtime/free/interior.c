// Only a block's first byte may be freed.
// RUN: %cc %s -o %t
// RUN: %preload %t right 90 1
// RUN: %aborts %preload %t wrong 90 1 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong 90 16 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong 90 90 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong 20000 4096 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong 4000000 16 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong 4000000 65536 2>&1 | FileCheck %s

// CHECK: ERROR: SecHeap: invalid-free in free

#include "testing.h"

int main(int argc, char **argv) {
  char *block = allocate(to_size(argv[2]));
  free(block + (is_wrong(argv) ? to_size(argv[3]) : 0));
}
