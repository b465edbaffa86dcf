// A request that is refused takes no memory, even if its product wraps to almost nothing.
// RUN: %each_way

#include "../Inputs/correct.h"

int main(void) {
  char *block = filled(MIB, 3);
  size_t before = resident_mib();
  for (int bits = 1; bits < 16; bits++) {
    size_t factor = OPAQUE((size_t)1 << bits), other = SIZE_MAX / factor + 2;
    REQUIRE(!OPAQUE((char *)calloc(factor, other)) && !OPAQUE((char *)calloc(other, factor)));
    REQUIRE(!OPAQUE((char *)reallocarray(OPAQUE(block), factor, other)));
    REQUIRE(!OPAQUE((char *)realloc(OPAQUE(block), other)));
    REQUIRE(!OPAQUE((char *)memalign(factor, SIZE_MAX - factor)));
  }
  REQUIRE_RESIDENT_MIB(before + 2);
  check_and_free(block, 3, MIB);
}
