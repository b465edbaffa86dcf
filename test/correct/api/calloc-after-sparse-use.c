// calloc finds the last owner's bytes wherever they lie among pages of zeroes.
// RUN: %each_way

#include "../Inputs/correct.h"

int main(void) {
  unsigned seed = 1;
  for (size_t size = 3 * page_size() + 1; size < 200 * KIB; size += size / 2) {
    for (int round = 0; round < 150; round++) {
      char *block = OPAQUE((char *)calloc(1, size));
      REQUIRE(block && block[0] == 0 && memcmp(block, block + 1, size - 1) == 0);
      block[0] = block[random_below(&seed, size)] = block[size - 1] = 1;
      free(OPAQUE(block));
    }
  }
}
