// A large size that is freed again and again goes round mappings that stay accessible. The record
// still knows each block, and each keeps its guard page. Any other size still faults once freed.
//
// RUN: %cc %s -o %t
// RUN: %preload %t right call-freed && %preload %t right call-past && %preload %t right double
// RUN: %preload %t right guard && %preload %t right other-size && %preload %t right freed
// RUN: %aborts %preload %t wrong call-freed 2>&1 | grep 'ERROR: SecHeap: heap-use-after-free in memset'
// RUN: %aborts %preload %t wrong call-past 2>&1 | grep 'ERROR: SecHeap: heap-buffer-overflow in memset'
// RUN: %aborts %preload %t wrong double 2>&1 | grep 'ERROR: SecHeap: double-free in free'
// RUN: %aborts %preload %t wrong canary 2>&1 | grep 'ERROR: SecHeap: heap-buffer-overflow in free'
// RUN: %preload %t right canary
// RUN: %faults %preload %t wrong guard
// RUN: %faults %preload SECHEAP_OPTIONS=guard_method=mprotect %t wrong guard
// RUN: %faults %preload %t wrong other-size
//
// These close every freed block, whatever that costs.
// RUN: %faults %preload SECHEAP_OPTIONS=profile=strict %t wrong freed
// RUN: %faults %preload SECHEAP_OPTIONS=quarantine_kib=64 %t wrong freed
// RUN: %faults %preload SECHEAP_OPTIONS=sweep=1 %t wrong freed

#include "churn.h"

enum { OTHER_SIZE = 5 * MIB };

int main(int argc, char **argv) {
  const bool wrong = is_wrong(argv);
  const char *mistake = argv[2];
  if (strcmp(mistake, "other-size") == 0)
    free(allocate(OTHER_SIZE));
  char *block = churned_block();
  size_t size = CHURNED_SIZE;
  if (strcmp(mistake, "other-size") == 0)
    block = allocate(size = OTHER_SIZE);

  if (strcmp(mistake, "call-past") == 0) {
    memset(block, 1, size + wrong);
  } else if (strcmp(mistake, "canary") == 0) {
    store_bytes(block, 1, size + wrong);
    free(block);
  } else if (strcmp(mistake, "guard") == 0) {
    store_bytes(block, 1, wrong ? size + page_size() : size);
  } else {
    if (wrong)
      free(OPAQUE(block));
    if (strcmp(mistake, "call-freed") == 0)
      memset(block + size / 2, 1, 8);
    else if (strcmp(mistake, "double") == 0)
      free(block);
    else
      store_bytes(block + size / 2, 1, 1);
  }
}
