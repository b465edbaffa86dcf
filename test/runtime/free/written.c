// A store into a freed block of up to 1 KiB is reported when its slot is reused, or sooner. That
// holds too for a slot that its class has left behind.
//
// RUN: %cc %s -o %t
// RUN: %preload %t right 16 some && %aborts %preload %t wrong 16 some 2>&1 | FileCheck %s
// RUN: %preload %t right 200 some && %aborts %preload %t wrong 200 some 2>&1 | FileCheck %s
// RUN: %preload %t right 1024 some && %aborts %preload %t wrong 1024 some 2>&1 | FileCheck %s
// RUN: %preload %t right 64 one && %aborts %preload %t wrong 64 one 2>&1 | FileCheck %s
// RUN: %preload SECHEAP_OPTIONS=on_error=log %t wrong 64 one 2>&1 | FileCheck %s
// RUN: %preload SECHEAP_OPTIONS=zero_small=0 %t wrong 16 some
// RUN: %preload SECHEAP_OPTIONS=profile=fast %t wrong 16 some

// CHECK: ERROR: SecHeap: heap-use-after-free in malloc
// CHECK-NEXT: WRITE at 0x{{[0-9a-f]+}}: inside a freed block, found by its changed bytes
// CHECK-NOT: ERROR

#include "testing.h"

int main(int argc, char **argv) {
  const size_t size = to_size(argv[2]);
  static char *blocks[5000];
  const size_t count = strcmp(argv[3], "one") == 0 ? 1 : COUNT_OF(blocks);
  for (size_t i = 0; i < count; i++)
    blocks[i] = allocate(size);
  char *stale = blocks[0];
  if (!is_wrong(argv))
    blocks[0] = NULL;
  for (size_t i = 0; i < count; i += 4)
    free(blocks[i]);
  store_bytes(stale + size - 1, 1, 1);
  for (int round = 0; round < 200000; round++)
    free(allocate(size));
}
