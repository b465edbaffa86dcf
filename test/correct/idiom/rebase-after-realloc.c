// A cursor that is moved as far as realloc moved its block points into the new block.
// RUN: %each_way

#include "../Inputs/correct.h"

static struct {
  char *start, *cursor;
} output;

NOINLINE static void resize(size_t size) {
  uintptr_t before = (uintptr_t)output.start;
  output.start = realloc(output.start, size);
  REQUIRE(output.start);
  output.cursor += (ptrdiff_t)((uintptr_t)output.start - before);
}

int main(void) {
  size_t used = 0;
  output.start = output.cursor = allocate(1);
  FOR_EACH_SIZE(size) {
    resize(size);
    for (; used < size; used++)
      *OPAQUE(&output)->cursor++ = 'o';
  }
  check_and_free(output.start, 'o', used);
}
