// calloc does not touch the pages that the program leaves alone: at most the canary's.
// Under qemu-user, the size of the process includes the emulator's.
// UNSUPPORTED: emulator
// RUN: %each_way_without_shadow

#include "../Inputs/correct.h"

int main(void) {
  for (size_t size = 8 * page_size(); size <= 128 * MIB; size *= 2) {
    size_t count = 128 * MIB / size, before = resident_mib();
    char **blocks = (char **)allocate(count * sizeof *blocks);
    // The second round gets the memory that the first has freed.
    for (int round = 0; round < 2; round++) {
      for (size_t i = 0; i < count; i++)
        REQUIRE((blocks[i] = calloc(1, size)));
      REQUIRE_RESIDENT_MIB(before + 48);
      for (size_t i = 0; i < count; i++)
        free(OPAQUE(blocks[i]));
    }
    free((void *)blocks);
  }
}
