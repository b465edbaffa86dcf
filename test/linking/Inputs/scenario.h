// One mistake, or its correct twin, as named by an argument of the program.
#pragma once

#include "testing.h"

// NOLINTBEGIN(clang-analyzer-*): the mistakes are deliberate.
static inline void run_scenario(const char *name) {
  char *block = allocate(4);
  if (strcmp(name, "sprintf") == 0)
    sprintf(block, OPAQUE("%d"), 1234);
  strcpy(block, OPAQUE(strcmp(name, "strcpy") == 0 ? "abcd" : "abc"));
  if (strcmp(name, "double-free") == 0)
    free(OPAQUE(block));
  free(block);

  // Blocks cross between this module and libc, both ways.
  free(realloc(strdup(OPAQUE("abc")), 100));
  char text[] = "a line that is longer than the block";
  size_t size = 2;
  char *line = (char *)calloc(size, 1);
  FILE *stream = fmemopen(text, sizeof text, "r");
  REQUIRE(getline(&line, &size, stream) > 2);
  fclose(stream);
  free(line);
}
// NOLINTEND(clang-analyzer-*)
