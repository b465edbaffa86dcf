// malloc_usable_size reports what free would.
// RUN: %cc %s -o %t && %preload %t right 100
// RUN: %aborts %preload %t freed 100 2>&1 | FileCheck %s --check-prefix=FREED
// RUN: %aborts %preload %t freed 300000 2>&1 | FileCheck %s --check-prefix=FREED
// RUN: %aborts %preload %t inside 100 2>&1 | FileCheck %s
// RUN: %aborts %preload %t global 100 2>&1 | FileCheck %s
// RUN: %preload SECHEAP_OPTIONS=backend=shadow %t right 100
// RUN: %aborts %preload SECHEAP_OPTIONS=backend=shadow %t inside 100 2>&1 | FileCheck %s

// FREED: ERROR: SecHeap: heap-use-after-free in malloc_usable_size
// CHECK: ERROR: SecHeap: invalid-free in malloc_usable_size
// CHECK-NEXT: no live block starts there

#include "testing.h"

#include <malloc.h>

int main(int argc, char **argv) {
  static char global[32];
  const size_t size = to_size(argv[2]);
  char *block = allocate(size);
  if (strcmp(argv[1], "freed") == 0)
    free(OPAQUE(block));
  else if (strcmp(argv[1], "inside") == 0)
    block += 16;
  else if (strcmp(argv[1], "global") == 0)
    block = global;
  REQUIRE(malloc_usable_size(NULL) == 0 && malloc_usable_size(block) == size);
}
