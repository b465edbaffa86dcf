// A freed large block of a churned size does not fault, so the check must find a use of it.
//
// RUN: %secheap_cc -fsanitize=secheap -fsanitize-secheap-level=all -O2 %s -o %t
// RUN: %t right freed && %t right past
// RUN: %aborts %t wrong freed 2>&1 | grep 'ERROR: SecHeap: heap-use-after-free in a load'
// RUN: %aborts %t wrong past 2>&1 | grep 'ERROR: SecHeap: heap-buffer-overflow in a store'

#include "churn.h"

int main(int argc, char **argv) {
  char *block = churned_block();
  if (strcmp(argv[2], "past") == 0) {
    block[CHURNED_SIZE - 1 + is_wrong(argv)] = 1;
    return OPAQUE(block) == NULL;
  }
  block[1000] = 0;
  if (is_wrong(argv))
    free(OPAQUE(block));
  return OPAQUE(block)[1000];
}
