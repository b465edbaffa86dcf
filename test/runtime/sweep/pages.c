// Blocks that are held for good keep their addresses, and give up their pages.
//
// RUN: %cc %s -o %t && %preload SECHEAP_OPTIONS=sweep=1 %t
// RUN: %preload SECHEAP_OPTIONS=sweep=1:backend=server %t

#include "footprint.h"

int main(void) {
  static char *blocks[60000];
  for (size_t size = 2000; size < 4 * MIB; size *= 1000) {
    const size_t count = 100 * MIB / size;
    for (size_t i = 0; i < count; i++)
      blocks[i] = memset(allocate(size), 1, size);
    for (size_t i = 0; i < count; i++)
      free(blocks[i]);
    REQUIRE_RESIDENT_MIB(50);
  }
}
