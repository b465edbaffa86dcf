// Guards made with mprotect split mappings. They take a quarter of those that the kernel allows and
// no more, and beyond that the oldest slabs keep as many as the newest.
// UNSUPPORTED: emulator
// RUN: %cc -O1 %s -o %t
// RUN: %preload SECHEAP_OPTIONS=guard_method=mprotect:guard_percent=50 %t

#include "Inputs/share.h"

#include <sys/wait.h>

enum { USUAL_LIMIT = 65530, OTHER_MAPPINGS = 1000 };

// It gets guards of its own, though its parent has spent the budget.
static void go_on_in_child(size_t budget) {
  const pid_t child = fork();
  if (child == 0) {
    double shares[QUARTERS];
    measure_shares(64, shares);
    REQUIRE(shares[QUARTERS - 1] > 1 && count_mappings() < budget + budget / 8 + OTHER_MAPPINGS);
    _exit(0);
  }
  int status = -1;
  REQUIRE(waitpid(child, &status, 0) == child && status == 0);
}

int main(void) {
  double shares[QUARTERS];
  measure_shares(128, shares); // Its slabs would need some 32,000 guards.
  const size_t mappings = count_mappings(), budget = most_mappings() / 4;
  fprintf(stderr, "%zu mappings\n", mappings);
  REQUIRE(mappings < budget + OTHER_MAPPINGS);
  REQUIRE(mappings > (budget < USUAL_LIMIT / 4 ? budget : USUAL_LIMIT / 4) / 2);
  for (size_t quarter = 1; quarter < QUARTERS; quarter++)
    REQUIRE(shares[quarter] > 0.75 * shares[0] && shares[quarter] < shares[0] / 0.75);
  go_on_in_child(budget);
}
