// The heap works before any constructor and after every destructor, and blocks live through it all.
// RUN: %each_way

#include "../Inputs/correct.h"

static char *small, *large;

static void first(void) {
  char name[8];
  small = strdup(memcpy(name, "first", OPAQUE((size_t)6)));
  large = filled(MIB, 1);
}
__attribute__((section(".preinit_array"), used)) static void (*const hook)(void) = first;

__attribute__((constructor(101))) static void construct(void) { small = realloc(small, 9000); }

__attribute__((destructor(101))) static void destruct(void) { use_heap(); }

// exit flushes the streams last of all.
static ssize_t last(void *cookie, const char *bytes, size_t size) {
  use_heap();
  REQUIRE(strcmp(small, "first") == 0);
  free(small);
  check_and_free(large, 1, MIB);
  _exit(0);
}

int main(void) {
  FILE *stream = fopencookie(NULL, "w", (cookie_io_functions_t){.write = last});
  REQUIRE(stream && fputc('x', stream) == 'x' && atexit(use_heap) == 0);
  return 1;
}
