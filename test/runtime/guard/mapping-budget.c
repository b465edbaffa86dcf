// Guards made with mprotect split mappings. They must leave the program most of the kernel's
// 65,530.
// RUN: %cc %s -o %t
// RUN: %preload SECHEAP_OPTIONS=guard_method=mprotect:guard_percent=50 %t

#include "testing.h"

static int count_mappings(void) {
  FILE *maps = fopen("/proc/self/maps", "r");
  REQUIRE(maps);
  int lines = 0;
  for (int c; (c = getc(maps)) != EOF;)
    lines += c == '\n';
  fclose(maps);
  return lines;
}

int main(void) {
  for (int i = 0; i < 60000; i++)
    allocate(3000);
  int mappings = count_mappings();
  fprintf(stderr, "%d mappings\n", mappings);
  REQUIRE(mappings < 6000);
}
