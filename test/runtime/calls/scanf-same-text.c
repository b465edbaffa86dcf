// Converted text that is read aside arrives as glibc would have stored it.
// RUN: %cc -w %s -o %t && %t && %preload %t

#include "testing.h"

#include <locale.h>
#include <wchar.h>

static wchar_t *target;

static int scan(const char *input, size_t length, const char *format) {
  return fscanf(fmemopen((char *)input, length, "r"), format, wmemset(target, '-', 6));
}

int main(void) {
  REQUIRE(setlocale(LC_ALL, "C.UTF-8"));
  target = malloc(6 * sizeof *target);
  REQUIRE(scan("ab\xff", 3, "%ls") <= 0 && errno == EILSEQ && wmemcmp(target, L"ab----", 6) == 0);
  REQUIRE(scan("a\0\xc3\xa9,", 5, "%l[^,]") == 1 && wmemcmp(target, L"a\0\xe9\0--", 6) == 0);

  target = malloc(MIB);
  REQUIRE(scan("a\0\xc3\xa9,", 5, "%l[^,]") == 1 && wmemcmp(target, L"a\0\xe9\0--", 6) == 0);
}
