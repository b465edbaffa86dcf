// A stored pointer may lie outside its block, if every access lands inside: arrays that start at
// 1 or at a year, end pointers indexed backwards, and tags that the access subtracts.
// RUN: %each_way

#include "../Inputs/correct.h"

struct view {
  int *base;
  ptrdiff_t first;
};

NOINLINE static void fill(const struct view *view, ptrdiff_t count) {
  for (ptrdiff_t i = view->first; i < view->first + count; i++)
    view->base[i] = -1;
  REQUIRE(OPAQUE(view)->base[view->first + count - 1] == -1);
}

int main(void) {
  FOR_EACH_SIZE(size) {
    const ptrdiff_t count = (ptrdiff_t)size, firsts[] = {1, 2, 1970, -2, -count, -count - 1};
    struct view views[COUNT_OF(firsts)];
    for (size_t i = 0; i < COUNT_OF(views); i++)
      views[i] = (struct view){(int *)allocate(size * sizeof(int)) - firsts[i], firsts[i]};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
      fill(OPAQUE(&views[i]), count);
      check_and_free((char *)(views[i].base + firsts[i]), -1, size * sizeof(int));
    }
  }
}
