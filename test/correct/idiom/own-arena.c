// A block may be cut into records with headers, to its last byte, and then wiped whole.
// RUN: %each_way

#include "../Inputs/correct.h"

NOINLINE static size_t length_of(const char *record) { return (size_t)record[-1]; }

int main(void) {
  FOR_EACH_SIZE(size) {
    char *arena = malloc(size), *end = arena + size;
    REQUIRE(arena);
    for (char *next = arena; next < end; next += 1 + length_of(next + 1)) {
      size_t room = (size_t)(end - next) - 1, length = room < 90 ? room : room % 90;
      *next = (char)length;
      memset(next + 1, 'r', length);
    }
    check_and_free(memset(OPAQUE(arena), 0, size), 0, size);
  }
}
