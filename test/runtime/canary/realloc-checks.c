// realloc checks the canary before it moves or rewrites it.
// RUN: %cc %s -o %t
// RUN: %preload %t right 21
// RUN: %aborts %preload %t wrong 21 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong 2000 2>&1 | FileCheck %s

// CHECK: ERROR: SecHeap: heap-buffer-overflow in realloc

#include "testing.h"

int main(int argc, char **argv) {
  char *block = allocate(20);
  store_bytes(block, '\0', 20 + is_wrong(argv));
  REQUIRE(realloc(block, to_size(argv[2])));
}
