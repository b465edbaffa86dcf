// The kernel will not discard locked pages: free still keeps errno, and calloc still gives zeroes.
// RUN: %each_way

#include "../Inputs/correct.h"

int main(void) {
  void (*volatile release)(void *) = free; // Compilers assume that free leaves errno alone.
  for (size_t size = 100; size < 4 * MIB; size *= 5) {
    char *blocks[1000];
    size_t count = size < 8 * KIB ? COUNT_OF(blocks) : 8 * MIB / size;
    for (int round = 0; round < 3; round++) {
      for (size_t i = 0; i < count; i++) {
        blocks[i] = OPAQUE((char *)calloc(size, 1));
        REQUIRE(blocks[i] && all_bytes_are(blocks[i], 0, size));
        memset(blocks[i], 1, size);
        if (i % 16 == 0)
          mlock(blocks[i] + size / 2, 1); // As far as the limit allows.
      }
      for (size_t i = 0; i < count; i++) {
        errno = EXDEV;
        release(blocks[i]);
        REQUIRE(errno == EXDEV);
      }
      if (round == 1)
        malloc_trim(0);
    }
  }
}
