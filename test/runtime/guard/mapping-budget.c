// Guards made with mprotect split mappings. They take a quarter of those that the kernel allows and
// no more, and beyond that the oldest slabs keep as many as the newest.
// UNSUPPORTED: emulator
// RUN: %cc -O1 %s -o %t
// RUN: %preload SECHEAP_OPTIONS=guard_method=mprotect:guard_percent=50 %t

#include "Inputs/share.h"

int main(void) {
  enum { USUAL_LIMIT = 65530, OTHER_MAPPINGS = 1000 };
  double shares[QUARTERS];
  measure_shares(128, shares); // Its slabs would need some 32,000 guards.
  const size_t mappings = count_mappings(), budget = most_mappings() / 4;
  fprintf(stderr, "%zu mappings\n", mappings);
  REQUIRE(mappings < budget + OTHER_MAPPINGS);
  REQUIRE(mappings > (budget < USUAL_LIMIT / 4 ? budget : USUAL_LIMIT / 4) / 2);
  for (size_t quarter = 1; quarter < QUARTERS; quarter++)
    REQUIRE(shares[quarter] > 0.75 * shares[0] && shares[quarter] < shares[0] / 0.75);
}
