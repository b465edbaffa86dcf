// Slabs lie scattered in unmapped space. A MiB from a small block there is nothing, and at greater
// distances mostly nothing.
// RUN: %cc -O1 %s -o %t && %preload %t
// RUN: %preload SECHEAP_OPTIONS=profile=strict %t

#include "pages.h"

int main(void) {
  const size_t region = page_size() == (size_t)4 * KIB ? MIB : 0;
  static uintptr_t blocks[200000];
  for (size_t i = 0; i < COUNT_OF(blocks); i++)
    blocks[i] = (uintptr_t)allocate(1 + i % 1000);
  size_t tried = 0, landed = 0;
  for (size_t i = 0; i < COUNT_OF(blocks); i += 50) {
    REQUIRE(region == 0 || (!is_readable(blocks[i] + region) && !is_readable(blocks[i] - region)));
    for (size_t distance = (size_t)2 * MIB; distance <= (size_t)64 * MIB; distance *= 2, tried++)
      landed += is_readable(blocks[i] + distance);
  }
  REQUIRE(landed < tried / 3);
}
