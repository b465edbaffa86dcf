// No pattern of blocks and holes comes near the kernel's 65,530 mappings.
// RUN: %each_way_without_shadow

#include "../Inputs/correct.h"

static char *blocks[12000];

static void check(size_t alignment, size_t least, size_t spread) {
  unsigned seed = 1;
  for (size_t i = 0; i < COUNT_OF(blocks); i++) {
    blocks[i] = memalign(alignment, least + random_below(&seed, spread));
    REQUIRE(blocks[i] && is_aligned(blocks[i], alignment));
  }
  REQUIRE_AT_MOST(count_mappings(), 5500);
  REQUIRE_RESIDENT_MIB(128);
  for (size_t start = 0; start < 2; start++) {
    for (size_t i = start; i < COUNT_OF(blocks); i += 2)
      free(blocks[i]);
    REQUIRE_AT_MOST(count_mappings(), 5500);
  }
}

int main(void) {
  check(16, 20 * KIB, 180 * KIB);
  check(16, 140 * KIB, MIB);
  check(64 * KIB, 1, 100);
  check(256 * KIB, 1, 100);
  check(2 * MIB, 1, 200 * KIB);
}
