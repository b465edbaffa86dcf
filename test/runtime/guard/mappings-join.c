// A guard that gives way to a newer one returns both its mappings, also where the slots around it
// were first written long after it was made.
// UNSUPPORTED: emulator
// RUN: %cc -O1 %s -o %t
// RUN: %preload SECHEAP_OPTIONS=guard_method=mprotect:guard_percent=50 %t

#include "pages.h"

int main(void) {
  enum { OTHER_MAPPINGS = 2000 };
  for (int i = 0; i < 40000; i++)
    allocate(20000);
  const size_t mappings = count_mappings();
  fprintf(stderr, "%zu mappings\n", mappings);
  REQUIRE(mappings < most_mappings() / 4 + OTHER_MAPPINGS);
}
