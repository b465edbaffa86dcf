// Freed memory returns to the kernel under light use, with no call to malloc_trim.
// Under qemu-user, the size of the process includes the emulator's.
// UNSUPPORTED: emulator
// RUN: %each_way

#include "../Inputs/correct.h"

int main(void) {
  for (size_t size = 1500; size < 4 * MIB; size *= 2000) {
    free_chain(filled_chain(size, 96 * MIB));
    // No deadline but lit's: only a heap that never lets go fails.
    while (resident_mib() > 24) {
      usleep(10000);
      free_chain(filled_chain(100, 64 * KIB));
    }
  }
}
