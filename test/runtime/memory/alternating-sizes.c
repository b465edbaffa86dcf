// Pages that one size has freed serve the next without being faulted in again. Each phase fills
// 1,024 pages. Idle pages do go back in time, so the test judges the best of several rounds.
// RUN: %cc -O1 %s -o %t && %preload %t

#include "blocks.h"
#include "footprint.h"

enum { PHASES = 20 };

static size_t count_faults(void) {
  struct rusage usage;
  REQUIRE(getrusage(RUSAGE_SELF, &usage) == 0);
  return (size_t)usage.ru_minflt;
}

int main(void) {
  const size_t sizes[] = {64, 3000, 20000, 60000};
  size_t fewest = SIZE_MAX;
  for (int round = 0; round < 30 && fewest >= 50; round++) {
    const size_t before = count_faults();
    for (size_t phase = 0; phase < PHASES; phase++)
      free_chain(filled_chain(sizes[phase % COUNT_OF(sizes)], 4 * MIB));
    const size_t each = (count_faults() - before) / PHASES;
    fewest = each < fewest ? each : fewest;
  }
  REQUIRE_AT_MOST(fewest, 49);
}
