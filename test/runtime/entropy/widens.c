// A class that pool_kib holds to few bits gains more as it grows. Each later block is then a choice
// among more slots, which shows in how far it lies from the one before.
// RUN: %cc -O1 %s -o %t && %preload %t
// RUN: not %preload SECHEAP_OPTIONS=entropy_bits=5 %t

#include "pages.h"

enum { SIZE = 8000, LAST = 2000, COUNT = 12000 };

int main(void) {
  const size_t slab_bytes = page_size() == (size_t)4 * KIB ? 256 * KIB : 16 * page_size();
  static uintptr_t blocks[COUNT];
  for (size_t i = 0; i < COUNT; i++)
    blocks[i] = (uintptr_t)allocate(SIZE);
  size_t together = 0;
  for (size_t i = COUNT - LAST; i < COUNT; i++)
    together += blocks[i] / slab_bytes == blocks[i - 1] / slab_bytes;
  // Two draws from n slots share a slab of k about k / 2n of the time.
  const size_t choices = slab_bytes / SIZE * LAST / (2 * together + 1);
  fprintf(stderr, "about %zu choices\n", choices);
  REQUIRE(choices > 150);
}
