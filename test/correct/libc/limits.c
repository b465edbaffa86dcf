// A limit may exceed a terminated source, and a source needs no terminator if the limit ends it.
// RUN: %each_way

#include "../Inputs/correct.h"

#include <wchar.h>

static void check_narrow(size_t size, size_t length, size_t limit) {
  char *text = filled(size, 'n'), *padded = allocate(limit), *joined = filled(length + 1, 0);
  memset(text + length, 0, size - length);
  REQUIRE(strnlen(text, limit) == length);
  REQUIRE(memchr(text, 0, limit) == (length < size ? text + length : NULL));
  REQUIRE(memrchr(text, 'x', size) == NULL);
  REQUIRE(stpncpy(padded, text, limit) == padded + length);
  REQUIRE(strncmp(strncpy(padded, text, limit), text, limit) == 0);
  REQUIRE(strncasecmp(text, padded, limit) == 0);
  REQUIRE(strlen(strncat(joined, text, limit)) == length);
  REQUIRE(memccpy(joined, text, 0, limit) == (length < size ? joined + size : NULL));
  REQUIRE(snprintf(joined, length + 1, "%.*s", (int)limit, text) == (int)length);
  check_and_free(strndup(text, limit), 'n', length);
  free(text), free(padded), free(joined);
}

static void check_wide(size_t size, size_t length, size_t limit) {
  wchar_t *text = calloc(size, sizeof *text), *padded = calloc(limit, sizeof *text);
  wchar_t *joined = calloc(length + 1, sizeof *text);
  REQUIRE(text && padded && joined);
  REQUIRE(wcsnlen(wmemset(text, L'w', length), limit) == length);
  REQUIRE(wcpncpy(padded, text, limit) == padded + length);
  REQUIRE(wcsncmp(wcsncpy(padded, text, limit), text, limit) == 0);
  REQUIRE(wcslen(wcsncat(joined, text, limit)) == length);
  REQUIRE(wmemcmp(wmemcpy(padded, text, size), text, size) == 0);
  REQUIRE(swprintf(joined, length + 1, L"%.*ls", (int)limit, text) == (int)length);
  free(text), free(padded), free(joined);
}

int main(void) {
  FOR_EACH_SIZE(size) {
    check_narrow(size, size, size);
    check_narrow(size, size - 1, size + 7000);
    check_wide(size, size, size);
    check_wide(size, size - 1, size + 7000);
  }
}
