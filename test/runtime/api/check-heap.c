// RUN: %cc %s -o %t %runtime_so -Wl,-rpath,%prefix/lib && %t right
// RUN: %aborts %t wrong 2>&1 | FileCheck %s
// CHECK: ERROR: SecHeap: heap-buffer-overflow in secheap_check_heap
// CHECK-NEXT: 77-byte block

#include "testing.h"

#include <secheap.h>

int main(int argc, char **argv) {
  allocate(MIB);
  store_bytes(allocate(77), 'a', 77 + is_wrong(argv));
  REQUIRE(secheap_check_heap() == 0);
}
