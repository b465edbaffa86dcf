// free leaves errno alone, also when it calls the kernel.
// RUN: %cc %s -o %t && %preload %t
// RUN: %preload SECHEAP_OPTIONS=guard_method=mprotect %t

#include "testing.h"

int main(void) {
  char *blocks[200];
  for (size_t size = 10; size <= 10000000; size *= 10) {
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
      blocks[i] = allocate(size);
    errno = EDOM;
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
      free(blocks[i]);
    REQUIRE(errno == EDOM);
  }
}
