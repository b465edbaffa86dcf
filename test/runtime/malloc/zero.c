// A request for no bytes gives a pointer of its own; realloc to no bytes frees, as glibc's does.
// RUN: %cc %s -o %t && %preload %t

#include "testing.h"

int main(void) {
  void *empty[] = {malloc(0), malloc(0), calloc(0, 8), calloc(8, 0), realloc(NULL, 0)};
  for (size_t i = 0; i < COUNT_OF(empty); i++) {
    REQUIRE(empty[i]);
    for (size_t j = 0; j < i; j++)
      REQUIRE(empty[i] != empty[j]);
  }
  for (size_t i = 0; i < COUNT_OF(empty); i++)
    free(empty[i]);
  REQUIRE(realloc(allocate(8), 0) == NULL);
  free(NULL);
}
