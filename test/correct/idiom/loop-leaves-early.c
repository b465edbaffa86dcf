// A loop's bound may exceed its block, if a test, a mask or a call keeps it from getting there.
// RUN: %each_way

#include "../Inputs/correct.h"

#include <setjmp.h>

static jmp_buf escape;

NOINLINE static void escape_if(bool condition) {
  if (condition)
    longjmp(escape, 1);
}

NOINLINE static void number_until_escape(size_t *cells, size_t bound, size_t last) {
  for (size_t i = 0; i < bound; i++) {
    cells[i] = i;
    escape_if(i == last);
  }
}

NOINLINE static size_t index_of(const size_t *cells, size_t bound, size_t value) {
  size_t i = 0;
  while (i < bound && cells[i] != value)
    i++;
  return i;
}

NOINLINE static void clear_masked(size_t *cells, size_t bound, const char *mask) {
  for (size_t i = 0; i < bound; i++)
    if (mask[i])
      cells[i] = 0;
}

NOINLINE static void check(size_t count) {
  size_t bound = OPAQUE(count + 999), *cells = malloc(count * sizeof *cells);
  REQUIRE(cells);
  if (setjmp(escape) == 0)
    number_until_escape(cells, bound, count - 1);
  REQUIRE(index_of(cells, bound, count - 1) == count - 1);
  char *mask = memset(filled(bound, 0), 1, count);
  clear_masked(cells, bound, mask);
  check_and_free((char *)cells, 0, count * sizeof *cells);
  free(mask);
}

int main(void) {
  FOR_EACH_SIZE(count) { check(count); }
}
