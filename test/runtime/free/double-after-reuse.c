// A double free is caught after other blocks of the same size have come and gone.
// RUN: %cc %s -o %t
// RUN: %preload %t right 40
// RUN: %aborts %preload %t wrong 40 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong 6000 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong 2000000 2>&1 | FileCheck %s

// CHECK: ERROR: SecHeap: {{double|invalid}}-free in free

#include "testing.h"

int main(int argc, char **argv) {
  size_t size = to_size(argv[2]);
  char *block = allocate(size);
  free(OPAQUE(block));
  for (int i = 0; i < 2000; i++)
    free(allocate(size));
  if (is_wrong(argv))
    free(block);
}
