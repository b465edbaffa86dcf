// One large block tells little of where the next will lie, and a freed one's addresses rest, with
// few others live or with thousands.
// RUN: %cc -O1 %s -o %t && %preload %t 10 && %preload %t 5000
// RUN: %preload SECHEAP_OPTIONS=guard_method=mprotect %t 5000

#include "pages.h"

enum { SIZE = 200000, LATER = 100, PAIRS = 600 };

static void require_many_distances(void) {
  uintptr_t distances[PAIRS], last = (uintptr_t)allocate(SIZE);
  for (size_t i = 0; i < PAIRS; i++) {
    const uintptr_t block = (uintptr_t)allocate(SIZE);
    distances[i] = block - last;
    last = block;
  }
  qsort(distances, PAIRS, sizeof *distances, compare_addresses);
  size_t distinct = 1;
  for (size_t i = 1; i < PAIRS; i++)
    distinct += distances[i] != distances[i - 1];
  REQUIRE(distinct > PAIRS * 3 / 4);
}

// Page-aligned blocks are unmapped at once, and these are large enough to meet by chance.
static void require_rest(size_t size, size_t alignment) {
  char *old = aligned_alloc(alignment, size);
  REQUIRE(aligned_alloc(alignment, size)); // It keeps a pack from being unmapped.
  free(OPAQUE(old));
  char *later[LATER];
  for (size_t i = 0; i < LATER; i++) {
    later[i] = aligned_alloc(alignment, size);
    REQUIRE(later[i] && (later[i] >= old + size || later[i] + size <= old));
  }
  for (size_t i = 0; i < LATER; i++)
    free(later[i]);
}

int main(int argc, char **argv) {
  require_many_distances();
  for (size_t i = 0; i < to_size(argv[1]); i++)
    allocate(SIZE);
  for (int round = 0; round < 20; round++)
    require_rest((size_t)4 * MIB, page_size());
}
