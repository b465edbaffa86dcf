// Guards made with mprotect split mappings. They must leave the program most of the kernel's
// 65,530.
// RUN: %cc %s -o %t
// RUN: %preload SECHEAP_OPTIONS=guard_method=mprotect:guard_percent=50 %t

#include "testing.h"

int main(void) {
  for (int i = 0; i < 60000; i++)
    allocate(3000);
  size_t mappings = count_mappings();
  fprintf(stderr, "%zu mappings\n", mappings);
  REQUIRE(mappings < 6000);
}
