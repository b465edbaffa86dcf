// secheap_range and secheap_base are exact from any byte of a live block, and from its very end.
// RUN: %cc %s %runtime_a -o %t && %t

#include "testing.h"

#include <secheap.h>

static void check_offset(char *block, size_t size, size_t offset) {
  REQUIRE(secheap_range(block + offset) == (ptrdiff_t)(size - offset));
  REQUIRE(secheap_base(block + offset) == block);
}

static void check(char *block, size_t size) {
  for (size_t offset = 0; offset < size; offset += 1 + size / 1000)
    check_offset(block, size, offset);
  check_offset(block, size, size);
}

int main(void) {
  char *growing = NULL;
  for (size_t size = 0; size < 64 * MIB; size += 1 + size / 50) {
    char *block = allocate(size);
    check(block, size);
    free(block);
    growing = realloc(growing, size + 1);
    check(growing, size + 1);
  }
  for (size_t size = 1; size <= 64 * MIB; size *= 2)
    check(allocate(size), size);
}
