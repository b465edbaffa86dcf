// RUN: %secheap_cc -fsanitize=secheap -fsanitize-secheap-level=all -O2 %s -o %t
// RUN: %t right && %aborts %t wrong

#include "testing.h"

__attribute__((no_sanitize("secheap"))) static long word_at(const char *p) { // NOLINT
  return *(const long *)p;
}

int main(int argc, char **argv) {
  char *block = allocate(3);
  __builtin_prefetch(block + 64);
  OPAQUE(is_wrong(argv) ? *(const long *)block : word_at(block));
}
