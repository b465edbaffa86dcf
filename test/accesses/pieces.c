// Loads and stores are held to a pool's pieces, in a small block and in a large one.
//
// RUN: %cc_all -O2 %s -o %t && %t right - 1000 && %t right - 200016
// RUN: %aborts %t wrong past 1000 2>&1 | FileCheck %s
// RUN: %aborts %t wrong poisoned 1000 2>&1 | FileCheck %s
// RUN: %aborts %t wrong first 200016 2>&1 | grep heap-buffer-overflow
// RUN: %aborts %t wrong given 200016 2>&1 | grep heap-use-after-free
// CHECK: 1 byte past the end of a 21-byte block

#include "testing.h"

#include <sanitizer/asan_interface.h>
#include <secheap.h>

int main(int argc, char **argv) {
  const size_t size = to_size(argv[3]);
  volatile char *pool = allocate(size);
  pool[size - 1] = 1;
  secheap_pool_reserve((char *)pool, size);
  if (is_wrong_in(argv, "first"))
    pool[0] = 1;
  secheap_pool_take((char *)pool + 100, 21);
  __asan_unpoison_memory_region(pool + 200, 21);
  store_bytes((char *)pool + 100, 1, 21 + is_wrong_in(argv, "past"));
  pool[220 + is_wrong_in(argv, "poisoned")] = 1;
  secheap_pool_give((char *)pool + 100, 21);
  if (is_wrong_in(argv, "given"))
    pool[100] = 1;
  free((char *)pool);
}
