// Fills a heap with small blocks, and counts the guards among their slabs' pages.
#pragma once

#include "pages.h"

enum { QUARTERS = 4, SIZE = 1000, PAGES_PER_SLAB = 16 };

// In percent, for each quarter of the blocks in the order that they were made.
static inline void measure_shares(size_t mib, double shares[QUARTERS]) {
  const size_t slab_bytes = PAGES_PER_SLAB * page_size(), count = mib * MIB / SIZE;
  uintptr_t *slabs = (uintptr_t *)allocate(count * sizeof *slabs);
  for (size_t i = 0; i < count; i++)
    slabs[i] = (uintptr_t)allocate(SIZE) / slab_bytes;
  for (size_t quarter = 0; quarter < QUARTERS; quarter++) {
    uintptr_t *part = slabs + quarter * (count / QUARTERS);
    qsort(part, count / QUARTERS, sizeof *part, compare_addresses);
    size_t pages = 0, guards = 0;
    for (size_t i = 1; i < count / QUARTERS; i++)
      for (size_t page = 0; page < PAGES_PER_SLAB && part[i] != part[i - 1]; page++, pages++)
        guards += !is_readable(part[i] * slab_bytes + page * page_size());
    shares[quarter] = 100.0 * (double)guards / (double)pages;
    fprintf(stderr, "%zu of %zu pages are guards\n", guards, pages);
  }
}
