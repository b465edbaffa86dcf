// A store just before a block is found when that is freed: in a large block always, and in a small
// one under check_neighbours, whatever lies before it. The store is of a terminator.
//
// RUN: %cc %s -o %t
// DEFINE: %{strict} = %preload SECHEAP_OPTIONS=profile=strict
// RUN: %{strict} %t right 1 && %{strict} %t right 31 && %{strict} %t right 5000
// RUN: %aborts %{strict} %t wrong 1 2>&1 | FileCheck %s
// RUN: %aborts %{strict} %t wrong 31 2>&1 | FileCheck %s
// RUN: %aborts %{strict} %t wrong 5000 2>&1 | FileCheck %s
// RUN: %aborts %preload SECHEAP_OPTIONS=check_neighbours=1 %t wrong 64 2>&1 | FileCheck %s
// RUN: %preload %t right 200000 && %aborts %preload %t wrong 200000 2>&1 | FileCheck %s

// CHECK: ERROR: SecHeap: heap-buffer-overflow in free
// CHECK-NEXT: WRITE before the start of a {{[0-9]+}}-byte block

#include "testing.h"

#include <malloc.h>

int main(int argc, char **argv) {
  const size_t size = to_size(argv[2]);
  static char *blocks[3000];
  const size_t count = size < 100000 ? COUNT_OF(blocks) : 4;
  for (size_t i = 0; i < count; i++)
    blocks[i] = memset(allocate(size), 'x', size);
  // The pages of the blocks in between go back to the kernel.
  for (size_t i = 0; i < count; i++)
    if (i % 3 != 0)
      free(blocks[i]);
  malloc_trim(0);
  // Before the first block of a page there may be a guard.
  for (size_t i = 0; i < count; i += 3) {
    if ((uintptr_t)blocks[i] % page_size() != 0)
      store_bytes(blocks[i] - is_wrong(argv), 0, 1);
    free(blocks[i]);
  }
}
