// Canaries that leak tell nothing of the others. This attacker reads those of 40,000 blocks, and
// looks for any pattern in how they change from one address to a near one. A hash of one product
// shows such patterns at once, and they give its key away.
// RUN: %cc -O1 %s -o %t && %preload %t
// RUN: %preload SECHEAP_OPTIONS=profile=fast %t

#include "pages.h"

enum { SIZE = 24, SLOT = 32, COUNT = 40000, WINDOW_BITS = 8, VALUES = 1 << WINDOW_BITS };

static uintptr_t blocks[COUNT];

static uint64_t canary_of(uintptr_t block) { return *(volatile uint64_t *)(block + SIZE); }

static uint64_t by_xor(const uintptr_t *row) { return canary_of(row[1]) ^ canary_of(row[0]); }
static uint64_t by_difference(const uintptr_t *row) {
  return canary_of(row[1]) - canary_of(row[0]);
}
// What is left after guessing the third from the first two.
static uint64_t by_line(const uintptr_t *row) {
  return by_difference(row + 1) - by_difference(row);
}

// The first byte has a bit that is always set, so the windows begin well above it.
static void require_uniform(uint64_t (*change)(const uintptr_t *)) {
  for (unsigned shift = 16; shift <= 64 - WINDOW_BITS; shift += 4) {
    size_t seen[VALUES] = {0}, rows = 0;
    for (size_t i = 0; i + 2 < COUNT; i += 3) {
      if (blocks[i + 2] - blocks[i] == (size_t)2 * SLOT) {
        seen[(change(blocks + i) >> shift) % VALUES]++;
        rows++;
      }
    }
    REQUIRE(rows > COUNT / 6);
    const double expected = (double)rows / VALUES;
    double chi_square = 0;
    for (size_t value = 0; value < VALUES; value++)
      chi_square += ((double)seen[value] - expected) * ((double)seen[value] - expected) / expected;
    // Its mean is 255 and its deviation 23.
    REQUIRE(chi_square < 2 * VALUES);
  }
}

int main(void) {
  for (size_t i = 0; i < COUNT; i++)
    blocks[i] = (uintptr_t)allocate(SIZE);
  qsort(blocks, COUNT, sizeof *blocks, compare_addresses);
  require_uniform(by_xor);
  require_uniform(by_difference);
  require_uniform(by_line);
}
