// RUN: %secheap_cc -fsanitize=secheap -fsanitize-secheap-level=writes -O1 -g %s -o %t
// RUN: %t right && %aborts %t wrong 2>&1 | FileCheck %s
// RUN: env SECHEAP_OPTIONS=on_error=log %t wrong 2>&1 | FileCheck %s

#include "testing.h"

int main(int argc, char **argv) {
  char *block = allocate(13);
  // CHECK: ERROR: SecHeap: heap-buffer-overflow in a store
  // CHECK-NEXT: WRITE of 1 byte at 0x{{[0-9a-f]+}}: 1 byte past the end of a 13-byte block
  // CHECK-NEXT: #0 {{.*}} in main {{.*}}report.c:[[@LINE+1]]
  block[12 + is_wrong(argv)] = 1;
  OPAQUE(block);
}
