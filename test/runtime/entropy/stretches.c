// With draw_kib, one draw serves a stretch of neighbouring slots. Which stretch comes next, where
// it is entered and which way it is walked are all random, and a freed slot comes back late.
//
// RUN: %cc -O1 %s -o %t
// RUN: %preload SECHEAP_OPTIONS=profile=fast:draw_kib=4 %t
// RUN: %if !emulator %{ %preload SECHEAP_OPTIONS=profile=fast:draw_kib=4:backend=server %t %}
// RUN: not %preload SECHEAP_OPTIONS=profile=fast:draw_kib=0 %t

#include "testing.h"

enum { SIZE = 64, SLOT = 80, STRETCH = 4096 / SLOT, COUNT = 400 * STRETCH };

int main(void) {
  static uintptr_t blocks[COUNT];
  for (size_t i = 0; i < COUNT; i++)
    blocks[i] = (uintptr_t)allocate(SIZE);

  size_t up = 0, down = 0, run = 0, longest = 0, whole = 0;
  for (size_t i = 1; i < COUNT; i++) {
    const intptr_t step = (intptr_t)(blocks[i] - blocks[i - 1]);
    up += step == SLOT;
    down += step == -SLOT;
    run = step == SLOT || step == -SLOT ? run + 1 : 0;
    whole += run == STRETCH - 1;
    longest = run > longest ? run : longest;
  }
  REQUIRE(up + down > COUNT * 9 / 10 && up > COUNT / 3 && down > COUNT / 3);
  // Only a stretch that is entered at one of its ends is walked without a wrap.
  REQUIRE(whole < 40 && longest < (size_t)3 * STRETCH);

  for (size_t i = 0; i < COUNT; i++) {
    free((void *)blocks[i]);
    REQUIRE((uintptr_t)allocate(SIZE) != blocks[i]);
  }
}
