// A check reads no further than its call, so a loop through a long text is not quadratic. The text
// here runs into a protected page, which a check that looked for its end would hit.
// RUN: %cc -w %s -o %t && %t && %preload %t

#include "testing.h"

#include <locale.h>
#include <sys/mman.h>
#include <wchar.h>

static void *endless(const void *pattern, size_t bytes) {
  const size_t readable = 8 * page_size();
  char *block = aligned_alloc(page_size(), 2 * readable);
  for (size_t at = 0; at < readable; at++)
    block[at] = ((const char *)pattern)[at % bytes];
  REQUIRE(mprotect(block + readable, readable, PROT_NONE) == 0);
  return OPAQUE(block);
}

int main(void) {
  char *text = endless("abc,12 x", 8), *saved, out[8];
  wchar_t *wide = endless(L"abc,12 x", 8 * sizeof(wchar_t)), *wide_saved, wide_out[8];
  locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
  REQUIRE(strcoll(text, "b") < 0 && strcoll_l("b", text, plain) > 0 && wcscoll(wide, L"b") < 0);
  REQUIRE(strverscmp(text, "abc,9") > 0 && strverscmp(text, text + 1) < 0);
  REQUIRE(strchr(text, ',') == text + 3 && wcschr(wide, ',') == wide + 3);
  REQUIRE(strstr(text, "12") == text + 4 && strcasestr(text, "BC") == text + 1);
  REQUIRE(wcsstr(wide, L"12") == wide + 4 && wcsspn(wide, L"cba") == 3);
  REQUIRE(strspn(text, "cba") == 3 && strcspn(text, " 2") == 5 && strpbrk(text, "21") == text + 4);
  REQUIRE(snprintf(out, sizeof out, "%.3s", text) == 3 && mbstowcs(wide_out, text, 3) == 3);
  REQUIRE(strtok(text, ",") == text && strtok(NULL, " ") == text + 4);
  REQUIRE(strtok_r(text + 8, ",", &saved) == text + 8 && strsep(&saved, " ") == text + 12);
  REQUIRE(wcstok(wide, L",", &wide_saved) == wide);

  // Nor does a generous limit make a reader touch more than the line.
  REQUIRE(fgets(text, INT32_MAX, fmemopen("one\ntwo", 7, "r")) && strcmp(text, "one\n") == 0);
  REQUIRE(sprintf(text, "%300d", 1) == 300);
  _exit(0);
}
