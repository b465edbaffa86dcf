// A heap's handle leads to no memory, and ends with the heap, even if another has come since.
// RUN: %cc %s -o %t %runtime_so -Wl,-rpath,%prefix/lib && %t right
// RUN: %aborts %t destroy 2>&1 | FileCheck %s -DKIND=double-free -DCALL=destroy
// RUN: %aborts %t malloc 2>&1 | FileCheck %s -DKIND=heap-use-after-free -DCALL=malloc
// RUN: %aborts %t forged 2>&1 | FileCheck %s -DKIND=invalid-free -DCALL=destroy
// CHECK: ERROR: SecHeap: [[KIND]] in secheap_heap_[[CALL]]

#include "pages.h"

#include <secheap.h>

int main(int argc, char **argv) {
  secheap_heap *first = secheap_heap_create();
  REQUIRE(first && !is_readable((uintptr_t)first) && secheap_heap_malloc(first, 100));
  secheap_heap_destroy(first);
  secheap_heap *second = secheap_heap_create();
  REQUIRE(second && second != first);
  if (strcmp(argv[1], "forged") == 0)
    second = (secheap_heap *)allocate(4000);
  if (strcmp(argv[1], "malloc") == 0)
    secheap_heap_malloc(first, 100);
  secheap_heap_destroy(strcmp(argv[1], "destroy") == 0 ? first : second);
}
