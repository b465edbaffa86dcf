// delete and delete[] validate their pointers as free does.
// RUN: %cxx %s -o %t && %preload %t right single && %preload %t right array
// RUN: %aborts %preload %t wrong single 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong array 2>&1 | FileCheck %s

// CHECK: ERROR: SecHeap: double-free in operator delete

#include "testing.h"

int main(int argc, char **argv) {
  bool array = strcmp(argv[2], "array") == 0;
  long *block = array ? new long[5] : new long;
  for (int i = 0; i <= is_wrong(argv); i++)
    array ? delete[] OPAQUE(block) : delete OPAQUE(block);
}
