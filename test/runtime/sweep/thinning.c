// Before a large process's snapshot, held slots give back their pages. Live blocks among them keep
// theirs.
//
// RUN: %cc -O1 %s -o %t && %preload SECHEAP_OPTIONS=sweep=1 %t

#include "blocks.h"
#include "footprint.h"

#include <malloc.h>

enum { BALLAST = 320 * MIB, SIZE = 1000, ROUND = 500 };

// It changes when a snapshot has been collected.
static long faults_of_children(void) {
  struct rusage used;
  REQUIRE(getrusage(RUSAGE_CHILDREN, &used) == 0);
  return used.ru_minflt;
}

int main(void) {
  static char *kept[4096];
  char *ballast = filled(BALLAST, 1);
  malloc_trim(0);
  size_t count = 0, peak = 0, fall = 0;
  for (const long before = faults_of_children(); faults_of_children() == before; count++) {
    REQUIRE(count < COUNT_OF(kept));
    const size_t now = resident_mib();
    peak = now > peak ? now : peak;
    fall = peak - now > fall ? peak - now : fall;
    kept[count] = filled(SIZE, 2);
    for (int i = 0; i < ROUND; i++)
      free(filled(SIZE, 3));
  }
  REQUIRE(fall >= 64);
  for (size_t i = 0; i < count; i++)
    check_and_free(kept[i], 2, SIZE);
  free(ballast);
}
