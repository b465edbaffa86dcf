// A conversion that the program registers takes what it likes, even under a standard letter.
// RUN: %cc -w %s -o %t && %preload %t right
// RUN: %aborts %preload %t wrong 2>&1 | FileCheck %s

// CHECK: ERROR: SecHeap: heap-use-after-free in snprintf

#include "testing.h"

#include <printf.h>

static int print(FILE *to, const struct printf_info *info, const void *const *arguments) {
  return fputc('?', to) == EOF ? -1 : 1;
}

static int describe(const struct printf_info *info, size_t count, int *types, int *sizes) {
  for (size_t i = 0; i < count && i < 2; i++)
    types[i] = PA_POINTER;
  return 2;
}

int main(int argc, char **argv) {
  char out[16];
  char *freed = allocate(9000);
  free(OPAQUE(freed));
  REQUIRE(register_printf_specifier('d', print, describe) == 0);
  REQUIRE(snprintf(out, sizeof out, "%s%d%s", is_wrong(argv) ? freed : "a", freed, freed, "b") ==
          3);
  REQUIRE(strcmp(out, "a?b") == 0);
}
