// Blocks of every size are aligned, usable to the last byte, and know their exact size.
// RUN: %cc %s -o %t && %preload %t

#include "testing.h"

#include <malloc.h>
#include <stddef.h>

static void check(size_t size) {
  char *block = allocate(size);
  REQUIRE(is_aligned(block, _Alignof(max_align_t)));
  REQUIRE(malloc_usable_size(block) == size);
  memset(block, 'x', size);
  free(block);
}

int main(void) {
  for (size_t size = 0; size < 9000; size++)
    check(size);
  for (size_t round = 8 * KIB; round <= 8 * MIB; round += round < 256 * KIB ? KIB : round)
    for (size_t size = round - 1; size <= round + 1; size++)
      check(size);
  REQUIRE(malloc_usable_size(NULL) == 0);
}
