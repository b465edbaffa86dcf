// Every aligned allocation has its alignment and its exact size.
// RUN: %cc %s -o %t && %preload %t

#include "testing.h"

#include <malloc.h>

static void check(void *block, size_t alignment, size_t size) {
  REQUIRE(block && is_aligned(block, alignment));
  REQUIRE(malloc_usable_size(block) == size);
  free(memset(block, 'x', size));
}

int main(void) {
  const size_t sizes[] = {0, 1, 64, 100, 4096, 5000, 128 * KIB, 300000};
  size_t page = page_size();
  for (size_t i = 0; i < COUNT_OF(sizes); i++) {
    size_t size = sizes[i];
    for (size_t alignment = sizeof(void *); alignment <= 16 * MIB; alignment *= 2) {
      check(aligned_alloc(alignment, size), alignment, size);
      check(memalign(alignment, size), alignment, size);
      void *block;
      REQUIRE(posix_memalign(&block, alignment, size) == 0);
      check(block, alignment, size);
    }
    check(valloc(size), page, size);
    if (size > 0)
      check(pvalloc(size), page, (size + page - 1) / page * page);
  }
}
