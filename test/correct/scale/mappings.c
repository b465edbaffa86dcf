// No pattern of blocks and holes takes half of the kernel's 65,530 mappings, and with guard markers
// none takes a tenth.
// RUN: %each_way_without_shadow

#include "../Inputs/correct.h"
#include "pages.h"

static char *blocks[12000];

static void check(size_t alignment, size_t least, size_t spread) {
  const size_t most = uses_markers() ? 6500 : most_mappings() / 2;
  unsigned seed = 1;
  for (size_t i = 0; i < COUNT_OF(blocks); i++) {
    blocks[i] = memalign(alignment, least + random_below(&seed, spread));
    REQUIRE(blocks[i] && is_aligned(blocks[i], alignment));
  }
  REQUIRE_AT_MOST(count_mappings(), most);
  REQUIRE_RESIDENT_MIB(128);
  for (size_t start = 0; start < 2; start++) {
    for (size_t i = start; i < COUNT_OF(blocks); i += 2)
      free(blocks[i]);
    REQUIRE_AT_MOST(count_mappings(), most);
  }
}

int main(void) {
  check(16, 20 * KIB, 180 * KIB);
  check(16, 140 * KIB, MIB);
  check(64 * KIB, 1, 100);
  check(256 * KIB, 1, 100);
  check(2 * MIB, 1, 200 * KIB);
}
