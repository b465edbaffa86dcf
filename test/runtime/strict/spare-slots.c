// spare_percent leaves that share of the slots empty, so some overflows land on nothing.
// RUN: %cc %s -o %t %runtime_so -Wl,-rpath,%prefix/lib
// RUN: %preload SECHEAP_OPTIONS=guard_percent=0 %t 0 2
// RUN: %preload SECHEAP_OPTIONS=guard_percent=0:spare_percent=30 %t 27 34

#include "testing.h"

#include <secheap.h>

int main(int argc, char **argv) {
  enum { COUNT = 100000, SIZE = 40, SLOT = 48 };
  static char *blocks[COUNT];
  for (size_t i = 0; i < COUNT; i++)
    blocks[i] = allocate(SIZE);
  size_t lonely = 0;
  for (size_t i = 0; i < COUNT; i++)
    lonely += secheap_range(blocks[i] + SLOT) < 0;
  const size_t percent = lonely * 100 / COUNT;
  REQUIRE(percent >= to_size(argv[1]) && percent <= to_size(argv[2]));
}
