// RUN: %cc %s -o %t && %preload %t 2>&1 | count 0
// RUN: %preload SECHEAP_OPTIONS=stats=1:guard_method=mprotect %t 2>&1 | FileCheck %s

// CHECK: SecHeap: statistics
// CHECK: backend: local
// CHECK: live blocks: 2
// CHECK: live bytes: 1000100
// CHECK: large blocks: 1
// CHECK: entropy: 9 bits for 0 to 527 bytes
// CHECK: entropy: 4 bits for {{[0-9]+}} to 135167 bytes
// CHECK: guard method: mprotect
// CHECK: settings: read-only
// CHECK: check_calls: 1

#include "testing.h"

int main(void) {
  free(allocate(50));
  allocate(100);
  allocate(1000000);
}
