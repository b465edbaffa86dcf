// However late the write, a slot is never handed out with it. The program here writes after every
// call, and goes on after the report.
// RUN: %cc %s -o %t
// RUN: %preload SECHEAP_OPTIONS=on_error=log %t 2>&1 | FileCheck %s
// RUN: %preload SECHEAP_OPTIONS=on_error=log:track_origins=1 %t 2>&1 | FileCheck %s
// CHECK: ERROR: SecHeap: heap-use-after-free in malloc

#include "testing.h"

int main(void) {
  enum { SIZE = 64 };
  char *stale = allocate(SIZE);
  free(OPAQUE(stale));
  size_t reuses = 0;
  for (int round = 0; round < 100000; round++) {
    store_bytes(stale + SIZE / 2, 1, 1);
    char *block = allocate(SIZE);
    REQUIRE(all_bytes_are(block, 0, SIZE));
    reuses += block == stale;
    free(block);
  }
  REQUIRE(reuses != 0);
}
