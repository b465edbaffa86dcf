// mallinfo2 and mallinfo follow what the program holds, and their fields add up.
// RUN: %each_way

#include "../Inputs/correct.h"

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#if !__GLIBC_PREREQ(2, 33)
#define mallinfo2 mallinfo
#endif

static size_t in_use(void) {
  struct mallinfo2 info = mallinfo2();
  struct mallinfo old = mallinfo();
  REQUIRE(info.arena == info.uordblks + info.fordblks && info.keepcost <= info.fordblks);
  REQUIRE((size_t)old.uordblks == info.uordblks && (size_t)old.hblkhd == info.hblkhd);
  return info.uordblks + info.hblkhd;
}

int main(void) {
  for (size_t size = 50; size < 4 * MIB; size *= 7) {
    size_t before = in_use();
    void *blocks = filled_chain(size, 8 * MIB);
    REQUIRE(in_use() >= before + 7 * MIB);
    REQUIRE_AT_MOST(in_use(), before + 12 * MIB);
    free_chain(blocks);
    REQUIRE_AT_MOST(in_use(), before + 256 * KIB);
  }
}
