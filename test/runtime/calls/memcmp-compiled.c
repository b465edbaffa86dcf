// Optimized and instrumented, memcmp still passes if its operands differ inside the block.
// REQUIRES: compiler
// RUN: %secheap_cc -fsanitize=secheap -w -O2 -I%source_dir/test/support %s -o %t && %t right
// RUN: %aborts %t wrong 2>&1 | FileCheck %s
// RUN: %secheap_cc -fsanitize=secheap -fsanitize-secheap-level=all -w -O2 -I%source_dir/test/support %s -o %t
// RUN: %t right && %aborts %t wrong 2>&1 | FileCheck %s

// CHECK: heap-buffer-overflow in {{memcmp|bcmp}}

#include "testing.h"

int main(int argc, char **argv) {
  // With the alignment known, the optimizer would like to make one load of the comparison.
  char *aligned = aligned_alloc(8, 7);
  store_bytes(aligned, 'a', 7);
  REQUIRE(memcmp(aligned, "aaabaaaa", 8) != 0);

  char *name = allocate(7);
  memcpy(name, is_wrong(argv) ? "restart" : "reload", 7);
  REQUIRE(memcmp(OPAQUE(name), "restart-now", 12) != 0);
}
