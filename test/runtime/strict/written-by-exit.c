// Under zero_on_free a write after free is reported by exit, wherever the slot is by then, and even
// if its page has gone back to the kernel.
//
// RUN: %cc %s -o %t
// DEFINE: %{run} =
// DEFINE: %{both} = %{run} right && %aborts %{run} wrong 2>&1 | FileCheck %s
// REDEFINE: %{run} = %preload SECHEAP_OPTIONS=profile=strict %t 100 1 keep
// RUN: %{both}
// REDEFINE: %{run} = %preload SECHEAP_OPTIONS=zero_on_free=1 %t 100 1 keep
// RUN: %{both}
// REDEFINE: %{run} = %preload SECHEAP_OPTIONS=zero_on_free=1 %t 40000 1 keep
// RUN: %{both}
// REDEFINE: %{run} = %preload SECHEAP_OPTIONS=zero_on_free=1 %t 2000 5000 keep
// RUN: %{both}
// REDEFINE: %{run} = %preload SECHEAP_OPTIONS=zero_on_free=1 %t 2000 5000 trim
// RUN: %{both}
// REDEFINE: %{run} = %preload SECHEAP_OPTIONS=profile=strict %t 2000 5000 trim
// RUN: %{both}

// CHECK: ERROR: SecHeap: heap-use-after-free in exit

#include "testing.h"

#include <malloc.h>

int main(int argc, char **argv) {
  const size_t size = to_size(argv[1]), count = to_size(argv[2]);
  static char *blocks[5000];
  for (size_t i = 0; i < count; i++)
    blocks[i] = memset(allocate(size), 1, size);
  char *stale = blocks[count / 4];
  for (size_t i = 0; i < count; i++)
    free(blocks[i]);
  if (is_wrong(argv + 3))
    store_bytes(stale + size / 2, 1, 1);
  if (strcmp(argv[3], "trim") == 0)
    malloc_trim(0);
}
