// realloc refuses a pointer that is not the start of a block.
// RUN: %cc %s -o %t
// RUN: %preload %t right 90
// RUN: %aborts %preload %t wrong 90 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong 2000000 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong stack 2>&1 | FileCheck %s

// CHECK: ERROR: SecHeap: invalid-free in realloc

#include "testing.h"

int main(int argc, char **argv) {
  _Alignas(16) char local[32];
  char *start = strcmp(argv[2], "stack") == 0 ? local : allocate(to_size(argv[2]));
  REQUIRE(realloc(start + (is_wrong(argv) ? 16 : 0), 70));
}
