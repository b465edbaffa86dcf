// The kernel keeps the locked pages that a shrinking block gives up. calloc still gives zeroes.
// RUN: %each_way

#include "../Inputs/correct.h"

enum { LONG = 500 * KIB, SHORT = 300 * KIB };

int main(void) {
  free(filled(MIB, 1)); // From now on, the pages of smaller blocks pass to later ones.
  for (int round = 0; round < 400; round++) {
    char *block = OPAQUE((char *)calloc(LONG, 1));
    REQUIRE(block && block[LONG - 1] == 0 && block[SHORT + 100 * KIB] == 0);
    block[LONG - 1] = block[SHORT + 100 * KIB] = 1;
    mlock(block, LONG); // As far as the limit allows.
    block = realloc(block, SHORT);
    REQUIRE(block);
    munlockall();
    free(block);
  }
}
