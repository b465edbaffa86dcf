// strfmon's count may be overstated only where glibc does not write to the end of it.
// RUN: %cc -w %s -o %t && %preload %t right
// RUN: %t harmless || %aborts %preload %t wrong 2>&1 | FileCheck %s
// CHECK: ERROR: SecHeap: heap-buffer-overflow in strfmon

#include "testing.h"

#include <monetary.h>

enum { OFFERED = 100 };

static int writes_last_byte(const char *format) {
  char buffer[OFFERED];
  memset(buffer, '.', sizeof buffer);
  REQUIRE(strfmon(buffer, sizeof buffer, format, 1.25) > 0);
  return buffer[OFFERED - 1] != '.';
}

int main(int argc, char **argv) {
  if (strcmp(argv[1], "harmless") == 0)
    return writes_last_byte("%n");
  const char *formats[] = {"free", "5%% in", "%n", "%%%=*#4i"};
  for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
    const size_t count = writes_last_byte(formats[i]) && !is_wrong(argv) ? 20 : OFFERED;
    REQUIRE(strfmon(allocate(20), count, formats[i], 1.25) > 0);
  }
}
