// A base pointer that the program has moved onto the very start of another object is not held to
// it.
//
// RUN: %cc_all -O0 %s %S/Inputs/elsewhere.c -o %t && %t right && %aborts %t wrong
// RUN: %cc_all -O2 %huge %s %S/Inputs/elsewhere.c -o %t && %t right && %aborts %t wrong
// RUN: %cc_writes -O2 %s %S/Inputs/elsewhere.c -o %t && %t right && %aborts %t wrong

#include "Inputs/elsewhere.h"
#include "testing.h"

#include <sys/mman.h>

static char globals[2][32];
char lone[32];

__attribute__((noinline)) static void index_from(const char *victim, char *window, bool wrong) {
  const intptr_t before = OPAQUE((intptr_t)window - (intptr_t)victim);
  char *volatile base = window - before;
  REQUIRE(base == victim);
  store_at(base, before + 31 + wrong);
}

int main(int argc, char **argv) {
  char array[32];
  char *mapped = mmap(NULL, 32, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  index_from(allocate(32), mapped, false);
  index_from(allocate(32), globals[1], false);
  index_from(lone, allocate(32), false);
  index_from(array, allocate(32), false);
  index_from(allocate(32), allocate(32), is_wrong(argv));
}
