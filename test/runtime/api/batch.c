// RUN: %cc %s -o %t %runtime_so -Wl,-rpath,%prefix/lib && %t right
// RUN: %aborts %t wrong 2>&1 | FileCheck %s
// CHECK: ERROR: SecHeap: double-free in secheap_free_batch

#include "testing.h"

#include <secheap.h>

int main(int argc, char **argv) {
  enum { COUNT = 1000 };
  static void *blocks[COUNT + 2];
  REQUIRE(secheap_malloc_batch(SIZE_MAX, COUNT, blocks) == 0 && errno == ENOMEM);
  REQUIRE(secheap_malloc_batch(50, COUNT, blocks) == COUNT);
  for (size_t i = 0; i < COUNT; i++)
    REQUIRE(secheap_range(blocks[i]) == 50);
  if (is_wrong(argv))
    blocks[COUNT + 1] = blocks[COUNT - 1];
  secheap_free_batch(blocks, COUNT + 2);
  for (size_t i = 0; i < COUNT; i++)
    REQUIRE(secheap_range(blocks[i]) == -2);
}
