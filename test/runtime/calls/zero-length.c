// A call that touches no byte passes, whatever its pointers.
// RUN: %cc %s -o %t && %preload %t

#include "testing.h"

int main(void) {
  char *live = allocate(16), *freed = allocate(16);
  free(OPAQUE(freed));
  char *const pointers[] = {live + 16, freed, allocate(0)};
  size_t zero = OPAQUE(0);
  for (size_t i = 0; i < COUNT_OF(pointers); i++) {
    char *pointer = pointers[i];
    REQUIRE(memcpy(pointer, live, zero) == pointer);
    REQUIRE(memmove(live, pointer, zero) == live);
    REQUIRE(memset(pointer, 0, zero) == pointer);
    REQUIRE(strncpy(pointer, "text", zero) == pointer);
    REQUIRE(snprintf(pointer, zero, "%d", 123) == 3);
  }
  REQUIRE(snprintf(NULL, 0, "%d", 123) == 3);
  free(live);
}
