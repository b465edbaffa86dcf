// With guard_empty a block of no bytes can be freed and resized, but neither read nor written.
// RUN: %cc %s -o %t
// RUN: %preload SECHEAP_OPTIONS=profile=strict %t right
// RUN: %preload SECHEAP_OPTIONS=guard_empty=1:guard_method=mprotect %t right
// RUN: %faults %preload SECHEAP_OPTIONS=profile=strict %t wrong
// RUN: %aborts %preload SECHEAP_OPTIONS=profile=strict %t right twice 2>&1 | grep double-free
// RUN: not %preload %t right 2>&1 | grep 'failed: block && !is_readable'

#include "pages.h"

#include <malloc.h>

int main(int argc, char **argv) {
  static char *blocks[20000];
  for (size_t i = 0; i < COUNT_OF(blocks); i++) {
    char *block = i % 3 == 0 ? calloc(0, 8) : i % 3 == 1 ? memalign(64, 0) : malloc(0);
    REQUIRE(block && !is_readable((uintptr_t)block));
    REQUIRE(malloc_usable_size(block) == 0 && (i == 0 || block != blocks[i - 1]));
    blocks[i] = memset(block, 1, 0);
  }
  store_bytes(blocks[0], 1, is_wrong(argv));
  for (size_t i = 0; i < COUNT_OF(blocks); i++)
    free(i % 2 ? memset(realloc(blocks[i], 5), 1, 5) : blocks[i]);
  if (argc > 2)
    free(blocks[COUNT_OF(blocks) - 2]);
  malloc_trim(0);
}
