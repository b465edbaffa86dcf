// A pointer may be tagged, rounded, hidden by XOR, or rebuilt from another block's address.
// NOLINTBEGIN(performance-no-int-to-ptr)
// RUN: %each_way

#include "../Inputs/correct.h"

int main(void) {
  const uintptr_t tags = (uintptr_t)0xabcd << 48 | 5;
  FOR_EACH_SIZE(size) {
    char *one = malloc(size + 127), *two = malloc(size);
    REQUIRE(one && two);
    uintptr_t first = (uintptr_t)one, second = (uintptr_t)two;
    store_bytes(memset((char *)((first + 127) / 128 * 128), 1, size), 2, size);
    store_bytes((char *)(OPAQUE(second | tags) & ~tags), 3, size);
    REQUIRE(all_bytes_are((char *)(first + OPAQUE(second - first)), 3, size));
    uintptr_t both = OPAQUE(first ^ second);
    check_and_free((char *)(both ^ first), 3, size);
    free((char *)(both ^ second));
  }
}
// NOLINTEND(performance-no-int-to-ptr)
