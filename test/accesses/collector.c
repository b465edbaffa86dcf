// A conservative collector finds the pointers in recorded objects, and may read every word between.
//
// RUN: %cc_all -O0 %s -o %t && %t
// RUN: %cc_all -O2 %s -o %t && %t

#include "testing.h"

#include <setjmp.h>

extern char __data_start[], _end[]; // NOLINT(*reserved-identifier)
char small[3];
void *roots[5];

static void *wanted;

__attribute__((noinline)) static size_t count_between(void *low, void *high) {
  size_t found = 0;
  for (void *volatile *word = (void **)((uintptr_t)low & ~7UL); word + 1 <= (void **)high; word++)
    found += *word == wanted;
  return found;
}

__attribute__((noinline)) static void *near_top(void) {
  long marker = 0;
  return OPAQUE(&marker); // NOLINT(*StackAddressEscape)
}

__attribute__((noinline)) static void collect(void *bottom) {
  jmp_buf registers;
  void *marker = NULL;
  REQUIRE(setjmp(registers) == 0);
  REQUIRE(count_between(registers, bottom) != 0);
  REQUIRE(count_between((void *)&marker, bottom) != 0);
  REQUIRE(count_between(near_top(), bottom) != 0);
  for (void *volatile *word = &marker; word < (void **)bottom; word++)
    OPAQUE(*word);
}

__attribute__((noinline)) static void hold(void *bottom) {
  char odd[5];
  void *held[3] = {NULL, wanted, NULL};
  OPAQUE(odd);
  OPAQUE(held);
  collect(bottom);
  OPAQUE(held);
}

int main(void) {
  roots[4] = wanted = allocate(8);
  hold(__builtin_frame_address(0));
  REQUIRE(count_between(__data_start, _end) >= 2);
}
