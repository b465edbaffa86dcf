// A call that touches no bytes may point at the very end of a block, or at an empty one.
// RUN: %each_way

#include "../Inputs/correct.h"

#include <wchar.h>

static void touch_nothing(size_t count, int file) {
  wchar_t *block = malloc(count * sizeof *block), *wide = block + count;
  char *end = (char *)wide, other[] = "x";
  const size_t none = OPAQUE((size_t)0);
  REQUIRE(block && memcpy(end, other, none) == end && memmove(other, end, none) == other);
  REQUIRE(memset(end, 0, none) == end && strncpy(end, other, none) == end);
  REQUIRE(!memcmp(end, other, none) && !strncmp(end, other, none) && !memchr(end, 0, none));
  REQUIRE(strnlen(end, none) == 0 && snprintf(end, none, "%s", other) == 1);
  REQUIRE(wmemset(wide, 0, none) == wide && wcsncpy(wide, L"x", none) == wide);
  REQUIRE(read(file, end, none) == 0 && write(file, end, none) == 0);
  REQUIRE(fwrite(end, 1, none, stdout) == 0 && fread(end, none, 1, stdin) == 0);
  free(block);
}

int main(void) {
  int file = open("/dev/null", O_RDWR);
  REQUIRE(file >= 0);
  for (size_t count = 0; count <= MIB; count += count < 128 ? 1 : count)
    touch_nothing(count, file);
}
