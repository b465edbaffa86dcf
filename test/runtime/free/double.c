// A second free is caught at once, for a slot of any size and for a large block.
// RUN: %cc %s -o %t
// RUN: %preload %t right 24
// RUN: %preload %t right 4000000
// RUN: %aborts %preload %t wrong 0 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong 24 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong 512 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong 6000 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong 131072 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong 300000 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong 4000000 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong 400000000 2>&1 | FileCheck %s

// CHECK: ERROR: SecHeap: double-free in free

#include "testing.h"

int main(int argc, char **argv) {
  char *block = allocate(to_size(argv[2]));
  free(OPAQUE(block));
  if (is_wrong(argv))
    free(block);
}
