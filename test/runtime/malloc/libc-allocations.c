// What libc allocates for the program lies in SecHeap's heap too.
// RUN: %cc %s -o %t && %preload %t

#include "testing.h"

#include <malloc.h>

int main(void) {
  // glibc's own malloc would round these sizes up.
  char *copy = strdup("four"), *printed;
  REQUIRE(malloc_usable_size(copy) == 5);
  REQUIRE(asprintf(&printed, "%d", 12) == 2 && malloc_usable_size(printed) == 3);
  free(copy);
  free(printed);
}
