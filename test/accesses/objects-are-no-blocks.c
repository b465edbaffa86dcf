// The records of stack and global objects do not make them part of the heap.
//
// RUN: %cc_all -O2 %s -o %t && %t right
// RUN: %aborts %t wrong free 2>&1 | FileCheck %s
// RUN: %aborts env SECHEAP_OPTIONS=profile=strict %t wrong end 2>&1 | FileCheck %s
// RUN: %aborts %t wrong size 2>&1 | FileCheck %s
// RUN: %aborts env SECHEAP_OPTIONS=heap_or_stack_only=1 %t right 2>&1 | grep foreign-write
// CHECK: ERROR: SecHeap: invalid-free

#include "testing.h"

#include <malloc.h>
#include <secheap.h>

char global[64];

int main(int argc, char **argv) {
  char array[64];
  REQUIRE(secheap_range(OPAQUE(array)) == -1 && !secheap_base(OPAQUE(global)));
  memset(OPAQUE(global), 1, OPAQUE(sizeof global));
  if (is_wrong_in(argv, "free"))
    free(OPAQUE(array));
  if (is_wrong_in(argv, "end"))
    free(OPAQUE(global + sizeof global));
  if (is_wrong_in(argv, "size"))
    OPAQUE(malloc_usable_size(OPAQUE(array)));
}
