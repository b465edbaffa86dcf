// The server's pools are shared, widened and drained as the local heap's are.
//
// RUN: %cc -O1 %S/../../runtime/entropy/widens.c -o %t.widens && %served %t.widens
// RUN: not %served:entropy_bits=5 %t.widens
// RUN: %cc -O1 %s -o %t && %preload %t && %served %t

#include "Inputs/servers.h"

#include <sys/mman.h>

enum { FEW = 200, MANY = 20000, SLAB = 64 * KIB, MEDIUM = 20000 };

static uintptr_t distance(uintptr_t one, uintptr_t other) {
  return one > other ? one - other : other - one;
}

// Whether the last of these blocks lie in slots of that size.
static bool lie_in(size_t size, size_t count, size_t slot) {
  static uintptr_t blocks[MANY];
  for (size_t i = 0; i < count; i++)
    blocks[i] = (uintptr_t)allocate(size);
  for (size_t i = count - FEW; i < count; i++)
    for (size_t k = count - FEW; k < i; k++)
      if (blocks[i] / SLAB == blocks[k] / SLAB && distance(blocks[i], blocks[k]) % slot != 0)
        return false;
  return true;
}

static size_t count_resident(char *const *blocks, size_t count) {
  size_t found = 0;
  for (size_t i = 0; i < count; i++) {
    char *middle = blocks[i] + MEDIUM / 2;
    unsigned char flags = 0;
    found += mincore(middle - (uintptr_t)middle % page_size(), 1, &flags) == 0 && (flags & 1);
  }
  return found;
}

// Churned so fast that the slots keep their pages, and then left alone.
static void idle_slots_lose_their_pages(void) {
  static char *blocks[FEW];
  for (size_t i = 0; i < MANY; i++)
    free(OPAQUE(blocks[i % FEW] = memset(allocate(MEDIUM), 1, MEDIUM)));
  for (int tries = 0; count_resident(blocks, FEW) != 0; tries++) {
    REQUIRE(tries < 1000);
    usleep(50000);
    for (int i = 0; i < 5000; i++)
      free(allocate(24));
  }
}

int main(void) {
  REQUIRE(lie_in(360, FEW, 528));
  REQUIRE(lie_in(360, MANY, 400));
  if (page_size() == (size_t)4 * KIB)
    idle_slots_lose_their_pages();
}
