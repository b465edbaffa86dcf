// Knowing one block's canary does not give away another's.
// RUN: %cc %s -o %t && %preload %t

#include "testing.h"

int main(void) {
  enum { SIZE = 20, FIRST_BYTES = 128 };
  bool seen[256] = {false};
  int distinct = 0;
  for (int i = 0; i < 10000; i++) {
    unsigned char first = (unsigned char)allocate(SIZE)[SIZE];
    distinct += !seen[first];
    seen[first] = true;
  }
  REQUIRE(distinct > FIRST_BYTES / 2);
}
