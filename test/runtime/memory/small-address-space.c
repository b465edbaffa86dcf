// A few blocks of every size fit under an RLIMIT_AS of 32 MiB that is set before the start.
// RUN: %cc %s -o %t && %preload %t

#include "blocks.h"
#include "footprint.h"

int main(int argc, char **argv) {
  if (argc == 1) {
    // Slabs grow with the pages.
    const size_t limit = 32 * MIB * (page_size() / (4 * KIB));
    REQUIRE(setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit}) == 0);
    REQUIRE(execl(argv[0], argv[0], "limited", NULL) == 0);
  }
  for (size_t size = 16; size < 128 * KIB; size += size / 8)
    for (int copy = 0; copy < 3; copy++)
      filled(size, 1);
}
