// One byte stored past a block is found when the block is freed, also where the size is a round
// one.
// RUN: %cc %s -o %t
// RUN: %aborts %preload %t 13 2>&1 | FileCheck %s -DSIZE=13
// RUN: %aborts %preload %t 0 2>&1 | FileCheck %s -DSIZE=0
// RUN: %aborts %preload %t 15 2>&1 | FileCheck %s -DSIZE=15
// RUN: %aborts %preload %t 16 2>&1 | FileCheck %s -DSIZE=16
// RUN: %aborts %preload %t 512 2>&1 | FileCheck %s -DSIZE=512
// RUN: %aborts %preload %t 4096 2>&1 | FileCheck %s -DSIZE=4096
// RUN: %aborts %preload %t 131072 2>&1 | FileCheck %s -DSIZE=131072
// RUN: %aborts %preload %t 1000001 2>&1 | FileCheck %s -DSIZE=1000001

// CHECK: filled exactly
// CHECK: ERROR: SecHeap: heap-buffer-overflow in free
// CHECK: [[SIZE]]-byte block

#include "testing.h"

static void fill_and_free(size_t size, size_t count) {
  char *block = allocate(size);
  store_bytes(block, 'x', count);
  free(block);
}

int main(int argc, char **argv) {
  size_t size = to_size(argv[1]);
  fill_and_free(size, size);
  fputs("filled exactly\n", stderr);
  fill_and_free(size, size + 1);
}
