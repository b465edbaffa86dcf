// Growing or shrinking by small steps moves only a constant multiple of the largest size.
// glibc's own realloc does so only where mremap happens to find room.
// RUN: %each_way_without_shadow

#include "../Inputs/correct.h"

static void check(size_t step, size_t largest) {
  char *block = NULL;
  size_t moved = 0, steps = largest / step;
  for (size_t i = 1; i < 2 * steps; i++) {
    size_t size = step * (i <= steps ? i : 2 * steps - i);
    uintptr_t before = OPAQUE((uintptr_t)block);
    block = realloc(block, size);
    REQUIRE(block);
    if (OPAQUE((uintptr_t)block) != before)
      moved += size;
    if (i <= steps)
      block[size - 1] = (char)i;
    else
      REQUIRE(block[size - 1] == (char)(size / step));
  }
  REQUIRE_AT_MOST(moved / largest, 32);
  free(block);
}

int main(void) {
  check(1, 100 * KIB);
  check(1, MIB);
  check(100, 8 * MIB);
  check(16 * KIB, 64 * MIB);
}
