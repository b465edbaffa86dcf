// A realloc that moves a block frees the old one.
// RUN: %cc %s -o %t
// RUN: %preload %t right
// RUN: %aborts %preload %t wrong 2>&1 | FileCheck %s

// CHECK: ERROR: SecHeap: double-free in free

#include "testing.h"

int main(int argc, char **argv) {
  char *old = allocate(30);
  char *moved = realloc(OPAQUE(old), MIB);
  REQUIRE(moved && moved != old);
  free(is_wrong(argv) ? old : moved);
}
