// Whatever lies where the saved registers should be, taking a stack does not fault.
// RUN: %cc -O1 -fno-omit-frame-pointer %s -o %t
// RUN: %preload SECHEAP_OPTIONS=track_origins=1:check_stack=1 %t

#include "testing.h"

static uintptr_t junk(void) {
  const uintptr_t random = (uintptr_t)lrand48();
  const uintptr_t choices[] = {0,
                               random * 8,
                               random << 33,
                               (uintptr_t)&qsort + random % 100000,
                               (uintptr_t)&random + random % MIB * 8,
                               (uintptr_t)&junk + random % 512};
  return choices[lrand48() % COUNT_OF(choices)];
}

__attribute__((noinline)) static void damage(char *buffer) {
  volatile uintptr_t *record = __builtin_frame_address(0);
  const size_t which = lrand48() % 2;
  const uintptr_t saved = record[which];
  record[which] = junk();
  free(allocate(8));
  memset(buffer, 0, OPAQUE(0));
  record[which] = saved;
}

int main(void) {
  char buffer[8];
  srand48(1);
  for (int round = 0; round < 50000; round++)
    damage(buffer);
}
