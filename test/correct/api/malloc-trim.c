// malloc_trim gives freed memory back at once, from between live blocks too, and says so.
// RUN: %each_way

#include "../Inputs/correct.h"

int main(void) {
  size_t before = resident_mib();
  for (size_t size = 200; size < 2 * MIB; size *= 9) {
    size_t count = 32 * MIB / size, stride = count / 16 + 1;
    char **blocks = (char **)allocate(count * sizeof *blocks);
    for (size_t i = 0; i < count; i++)
      blocks[i] = filled(size, 4);
    for (size_t i = 0; i < count; i++)
      if (i % stride != 0)
        free(blocks[i]);
    size_t untrimmed = resident_mib();
    REQUIRE(malloc_trim(0) == 1 || untrimmed <= resident_mib() + 1);
    REQUIRE_RESIDENT_MIB(before + 16 * size / MIB + 8);
    for (size_t i = 0; i < count; i += stride)
      check_and_free(blocks[i], 4, size);
    free((void *)blocks);
  }
}
