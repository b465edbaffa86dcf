// Outside a live block, secheap_range tells memory that is not the heap's from memory that is.
// RUN: %cc %s %runtime_a -o %t && %t

#include "testing.h"

#include <secheap.h>

enum { NOT_HEAP = -1, NO_BLOCK = -2 };

static void check(const void *pointer, ptrdiff_t expected) {
  REQUIRE(secheap_range(pointer) == expected);
  REQUIRE(secheap_base(pointer) == NULL);
}

int main(int argc, char **argv) {
  check(NULL, NOT_HEAP);
  check(&argc, NOT_HEAP);
  check("a literal", NOT_HEAP);
  check((void *)UINTPTR_MAX, NOT_HEAP);

  char *block = allocate(20);
  check((void *)((uintptr_t)block | (uintptr_t)1 << 54), NOT_HEAP);
  check(block + 21, NO_BLOCK);
  free(OPAQUE(block));
  check(block, NO_BLOCK);
  check(block + 10, NO_BLOCK);
}
