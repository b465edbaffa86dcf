// realloc keeps the common part through leaps and small steps, whichever function made the block.
// RUN: %each_way

#include "../Inputs/correct.h"

int main(void) {
  unsigned seed = 1;
  for (size_t alignment = 16; alignment <= 16 * MIB; alignment *= 4) {
    for (size_t first = 0; first < 3; first++) {
      size_t size = first * alignment / 2;
      char *block = memalign(alignment, size);
      REQUIRE(block && is_aligned(block, alignment));
      memset(block, 0, size);
      for (char step = 0; step < 60; step++) {
        size_t next = 1 + random_below(&seed, (size_t)2 << random_below(&seed, 21));
        if (step % 3 == 2 && size > 16)
          next = size - 16 + random_below(&seed, 33);
        block = step % 2 ? realloc(block, next) : reallocarray(block, next, 1);
        REQUIRE(block && all_bytes_are(block, step, next < size ? next : size));
        memset(block, step + 1, next);
        size = next;
      }
      free(block);
    }
  }
}
