// After mlockall every live block is resident, though the kernel itself stops at a guard marker.
// RUN: %cc %s -o %t && %preload %t

#include "testing.h"

#include <sys/mman.h>

enum { SIZE = 60000 };

int main(void) {
  char *blocks[32];
  for (size_t i = 0; i < COUNT_OF(blocks); i++)
    blocks[i] = allocate(SIZE);
  if (mlockall(MCL_CURRENT | MCL_FUTURE) != 0)
    return 0; // The limit is too low here.
  for (size_t i = 0; i < COUNT_OF(blocks); i++) {
    for (size_t at = 0; at < SIZE; at += page_size()) {
      unsigned char page = 0;
      REQUIRE(mincore(blocks[i] + at - (uintptr_t)(blocks[i] + at) % page_size(), 1, &page) == 0);
      REQUIRE(page % 2 == 1);
    }
  }
}
