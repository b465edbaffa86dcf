// Under RLIMIT_AS, large blocks that are held for good make room, and still meet no new block.
//
// RUN: %cc %s -o %t && %preload SECHEAP_OPTIONS=sweep=1 %t

#include "footprint.h"

enum { COUNT = 40, SIZE = 100 * MIB };

int main(void) {
  static char *volatile blocks[COUNT];
  REQUIRE(setrlimit(RLIMIT_AS, &(struct rlimit){256 * MIB, 256 * MIB}) == 0);
  for (size_t i = 0; i < COUNT; i++) {
    blocks[i] = allocate(SIZE);
    for (size_t earlier = 0; earlier < i; earlier++)
      REQUIRE(labs(blocks[i] - blocks[earlier]) >= SIZE);
    free(blocks[i]);
  }
}
