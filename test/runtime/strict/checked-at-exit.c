// RUN: %cc %s -o %t
// RUN: %preload SECHEAP_OPTIONS=check_neighbours=1 %t right 100
// RUN: %aborts %preload SECHEAP_OPTIONS=check_neighbours=1 %t wrong 100 2>&1 | FileCheck %s
// RUN: %aborts %preload SECHEAP_OPTIONS=check_neighbours=1 %t wrong 500001 2>&1 | FileCheck %s
// RUN: %preload %t wrong 100

// CHECK: ERROR: SecHeap: heap-buffer-overflow in exit

#include "testing.h"

int main(int argc, char **argv) {
  const size_t size = to_size(argv[2]);
  store_bytes(allocate(size), 'a', size + is_wrong(argv));
}
