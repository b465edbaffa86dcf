// RUN: %cc %s -o %t
// RUN: %preload SECHEAP_OPTIONS=zero_on_free=1 %t right 64
// RUN: %aborts %preload SECHEAP_OPTIONS=zero_on_free=1 %t wrong 64 2>&1 | FileCheck %s
// RUN: %preload SECHEAP_OPTIONS=profile=strict %t right 64
// RUN: %aborts %preload SECHEAP_OPTIONS=profile=strict %t wrong 64 2>&1 | FileCheck %s
// RUN: %aborts %preload SECHEAP_OPTIONS=profile=strict %t wrong 20000 2>&1 | FileCheck %s
// RUN: %preload %t wrong 20000

// CHECK: ERROR: SecHeap: heap-use-after-free
// CHECK-NEXT: WRITE at 0x{{[0-9a-f]+}}: {{.*}}freed block

#include "testing.h"

int main(int argc, char **argv) {
  const size_t size = to_size(argv[2]);
  char *block = allocate(size);
  // These keep the slab in use.
  for (int i = 0; i < 50; i++)
    allocate(size);
  if (is_wrong(argv))
    free(OPAQUE(block));
  store_bytes(block + size / 2, 'a', 1);
  for (size_t freed = 0; freed < 16 * MIB; freed += size)
    free(allocate(size));
}
