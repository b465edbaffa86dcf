#include "elsewhere.h"

#include <string.h>

void store_at(char *pointer, ptrdiff_t index) { pointer[index] = 1; }

char load_at(const char *pointer, ptrdiff_t index) { return pointer[index]; }

void fill_bytewise(char *pointer, size_t count) {
  while (count-- != 0)
    *(volatile char *)pointer++ = 1;
}

void fill_by_libc(void *pointer, size_t count) { memset(pointer, 1, count); }
