// realloc refuses a freed block, also where it could keep the block in place.
// RUN: %cc %s -o %t
// RUN: %preload %t right 40 400
// RUN: %aborts %preload %t wrong 40 40 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong 40 400 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong 40 0 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong 2000000 2000001 2>&1 | FileCheck %s

// CHECK: ERROR: SecHeap: double-free in realloc

#include "testing.h"

int main(int argc, char **argv) {
  char *block = allocate(to_size(argv[2]));
  if (is_wrong(argv))
    free(OPAQUE(block));
  REQUIRE(realloc(block, to_size(argv[3])));
}
