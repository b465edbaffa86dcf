// Where vm.overcommit_memory is 2, every private writable mapping is charged in full. Those of a
// tiny process come to under 4 MiB.
// REQUIRES: x86_64
// RUN: %cc %s -o %t && %preload %t

#include "footprint.h"

int main(void) {
  FILE *maps = fopen("/proc/self/maps", "r");
  REQUIRE(maps);
  size_t charged = 0;
  for (char line[4096]; fgets(line, sizeof line, maps);) {
    char *rest = NULL;
    const size_t low = strtoull(line, &rest, 16), high = strtoull(rest + 1, &rest, 16);
    if (rest[2] == 'w' && rest[4] == 'p')
      charged += high - low;
  }
  fclose(maps);
  REQUIRE_AT_MOST(charged / KIB, 4 * KIB);
}
