// A small unprivileged program can lock itself under the usual RLIMIT_MEMLOCK, and go on
// allocating.
// REQUIRES: x86_64
// RUN: %cc %s -o %t && %preload %t

#include "blocks.h"
#include "footprint.h"

enum { NOBODY = 65534 };

int main(void) {
  char *before = filled(100, 1);
  if (setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){8 * MIB, 8 * MIB}) != 0 ||
      (geteuid() == 0 && setuid(NOBODY) != 0))
    return 0; // The limit is lower here, or would not bind.
  REQUIRE(mlockall(MCL_CURRENT | MCL_FUTURE) == 0);
  check_and_free(filled(1000, 2), 2, 1000);
  check_and_free(before, 1, 100);
}
