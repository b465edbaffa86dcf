// realloc keeps a block's contents on the way up through every kind of block, and down again.
// RUN: %cc %s -o %t && %preload %t
// RUN: %preload SECHEAP_OPTIONS=guard_method=mprotect %t

#include "testing.h"

#include <malloc.h>

static char pattern[8 * MIB];

static char *resize(char *block, size_t from, size_t to) {
  block = realloc(block, to);
  REQUIRE(block && malloc_usable_size(block) == to);
  REQUIRE(memcmp(block, pattern, from < to ? from : to) == 0);
  return memcpy(block, pattern, to);
}

int main(void) {
  for (size_t i = 0; i < sizeof pattern; i++)
    pattern[i] = (char)(i % 251);
  char *block = NULL;
  size_t size = 0;
  for (size_t next = 1; next <= sizeof pattern; size = next, next += next / 8 + 1)
    block = resize(block, size, next);
  for (size_t next = size; next > 0; size = next, next -= next / 8 + 1)
    block = resize(block, size, next);
  free(block);
}
