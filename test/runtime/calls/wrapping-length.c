// A negative length, converted to size_t, does not wrap around the check.
// RUN: %cc %s -o %t && %preload %t right
// RUN: %aborts %preload %t wrong 2>&1 | FileCheck %s

// CHECK: ERROR: SecHeap: heap-buffer-overflow in memset

#include "testing.h"

int main(int argc, char **argv) {
  int length = OPAQUE(is_wrong(argv) ? -4 : 4);
  memset(allocate(32) + 8, 0, (size_t)length);
}
