// calloc gives zeroes, also in memory that has been used before.
// RUN: %cc %s -o %t && %preload %t

#include "testing.h"

int main(void) {
  for (size_t size = 1; size < 4 * MIB; size = size * 3 + 1) {
    // Enough rounds that a slot comes round again, whatever the size of its pool.
    for (int round = 0; round < (size < 4 * KIB ? 3000 : 60); round++) {
      char *block = calloc(size, 1);
      REQUIRE(block && block[0] == 0 && memcmp(block, block + 1, size - 1) == 0);
      free(memset(block, 0xff, size));
    }
  }
}
