// A constant overflow is reported even where the optimizer would make it one store, or none.
// RUN: %secheap_cc -fsanitize=secheap -O2 -w -DSIZE=8 %s -o %t && %t && %t heap
// RUN: %secheap_cc -fsanitize=secheap -O2 -w -DSIZE=7 %s -o %t
// RUN: %aborts %t 2>&1 | FileCheck %s -DKIND=stack
// RUN: %aborts %t heap 2>&1 | FileCheck %s -DKIND=heap
// CHECK: ERROR: SecHeap: [[KIND]]-buffer-overflow in memcpy
#include <stdlib.h>
#include <string.h>

#ifndef SIZE
#define SIZE 8
#endif

int main(int argc, char **argv) {
  size_t length = 8;
  if (argc > 1) {
    char *block = malloc(SIZE);
    memcpy(block, "1234567", length);
    return block[0] != '1';
  }
  char local[SIZE];
  memcpy(local, "1234567", length);
  return local[0] != '1';
}
