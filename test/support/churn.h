// For tests of large blocks whose size is freed too often for each mapping to be closed.
#pragma once

#include "testing.h"

enum { CHURNED_SIZE = 300001 };

// The blocks before it were longer, so its guard page has had to move. On a slow machine the budget
// for closing may not run out, and all that the tests ask must hold then too.
static inline char *churned_block(void) {
  for (int round = 0; round < 1000; round++) {
    char *block = allocate(CHURNED_SIZE + 100000);
    store_bytes(block + CHURNED_SIZE, 1, 1);
    free(block);
  }
  return allocate(CHURNED_SIZE);
}
