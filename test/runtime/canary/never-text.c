// No character of ASCII text and no terminator can pass for a canary's first byte.
// RUN: %cc %s -o %t && %preload %t

#include "testing.h"

int main(void) {
  for (size_t size = 0; size < 5000; size++) {
    const unsigned char *block = (unsigned char *)allocate(size);
    REQUIRE(block[size] >= 0x80);
  }
}
