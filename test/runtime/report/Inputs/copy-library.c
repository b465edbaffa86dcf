// A library that is only as right as the size that it is given.

#include <string.h>

__attribute__((noinline)) static void copy_within(const char *from, size_t size) {
  char copy[256];
  memcpy(copy, from, size);
}

void library_copy(const char *from, size_t size) { copy_within(from, size); }
