// All the bytes that malloc_usable_size promises may be written, and realloc keeps them.
// RUN: %each_way

#include "../Inputs/correct.h"

static void fill_and_grow(char *block, size_t size) {
  size_t usable = malloc_usable_size(block);
  REQUIRE(block && usable >= size);
  memset(block, 1, usable);
  store_bytes(block, 2, usable);
  block = realloc(block, usable + 40);
  REQUIRE(block);
  check_and_free(block, 2, usable);
}

int main(void) {
  fill_and_grow(malloc(0), 0);
  FOR_EACH_SIZE(size) {
    fill_and_grow(malloc(size), size);
    fill_and_grow(calloc(size, 3), size * 3);
    fill_and_grow(memalign(256, size), size);
    fill_and_grow(pvalloc(size), size);
  }
}
