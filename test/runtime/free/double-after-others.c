// A double free is caught however many frees lie between, even once the slab is empty.
// RUN: %cc %s -o %t
// RUN: %preload %t right 40 20000
// RUN: %aborts %preload %t wrong 40 10 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong 40 20000 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong 6000 500 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong 2000000 40 2>&1 | FileCheck %s

// CHECK: ERROR: SecHeap: {{double|invalid}}-free in free

#include "testing.h"

static char *blocks[20000];

int main(int argc, char **argv) {
  size_t size = to_size(argv[2]), count = to_size(argv[3]);
  for (size_t i = 0; i < count; i++)
    blocks[i] = allocate(size);
  for (size_t i = 0; i < count; i++)
    free(blocks[i]);
  if (is_wrong(argv))
    free(blocks[0]);
}
