// A program that has one block at a time, of any size up to 64 KiB, pays at most 8 MiB for pools.
// REQUIRES: x86_64
// RUN: %cc -O1 %s -o %t && %preload %t

#include "blocks.h"
#include "footprint.h"

int main(void) {
  unsigned seed = 1;
  const size_t before = measure_footprint().resident;
  for (int round = 0; round < 20000; round++) {
    const size_t least = (size_t)16 << random_below(&seed, 12);
    free(filled(least + random_below(&seed, least), 1));
  }
  REQUIRE_AT_MOST((measure_footprint().resident - before) / KIB, 8 * KIB);
}
