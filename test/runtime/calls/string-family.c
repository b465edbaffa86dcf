// The memory, string, number and conversion functions stop at the first element too many.
// RUN: %cc -w -O0 -fno-builtin %s -o %t && %preload %t

// NOLINTBEGIN: every case is a deliberate mistake.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "Inputs/string-cases.h"

#include <iconv.h>
#include <inttypes.h>
#include <locale.h>
#include <uchar.h>

void *__mempcpy_chk(void *, const void *, size_t, size_t);
wchar_t *__wcscpy_chk(wchar_t *, const wchar_t *, size_t);
size_t __mbstowcs_chk(wchar_t *, const char *, size_t, size_t);
size_t __wcrtomb_chk(char *, wchar_t, mbstate_t *, size_t);

static char text[1000];
static wchar_t wide[1000];
static int order(const void *a, const void *b) { return *(const char *)a - *(const char *)b; }

static void counted(void) {
  WRITES(mempcpy, OUT(9), text, 9)
  WRITES(__mempcpy_chk, OUT(9), text, 9, unknown)
  WRITES(wmemcpy, WOUT(9), wide, 9)
  READS(wmemmove, wide, WOUT(9), 9)
  WRITES(wmemset, WOUT(9), L'x', 9)
  WRITES(bcopy, text, OUT(9), 9)
  WRITES(bzero, OUT(9), 9)
  WRITES(explicit_bzero, OUT(9), 9)
  WRITES(memccpy, OUT(4), "abc:def", ':', generous)
  READS(memccpy, text, BARE("abc:"), ':', generous)
  WRITES(swab, text, OUT(8), 9)
  READS(memcmp, text, OUT(9), 9)
  READS(memcmp, "different", BARE("diffx"), 9)
  READS(wmemcmp, BARE(L"abx"), L"abcdef", 6)
  READS(bcmp, OUT(9), text, 9)
  READS(wmemcmp, WOUT(9), wide, 9)
  READS(memchr, BARE("abc:"), ':', generous)
  READS(wmemchr, BARE(L"abc:"), ':', generous)
  READS(rawmemchr, BARE("abc:"), ':')
  READS(memrchr, OUT(9), ':', 9)
  READS(memmem, OUT(9), 9, "ab", 2)
  READS(memmem, BARE("abcd"), generous, "cd", 2)
  READS(bsearch, "c", BARE("abc"), 5, 1, order)
  WRITES(qsort, OUT(12), 4, 3, order)
}

static void strings(locale_t locale) {
  char *saved;
  wchar_t *wideSaved;
  READS(strlen, STRING("abc"))
  READS(wcslen, STRING(L"abc"))
  READS(strnlen, BARE("abc"), 3)
  READS(wcsnlen, STRING(L"abc"), generous)
  WRITES(wcscpy, WOUT(4), L"abc")
  WRITES(__wcscpy_chk, WOUT(4), L"abc", unknown)
  READS(wcpcpy, wide, STRING(L"abc"))
  WRITES(stpncpy, OUT(9), "abc", 9)
  WRITES(wcscat, WOUT(4), L"abc")
  WRITES(wcsncat, WOUT(3), L"abc", 2)
#if __GLIBC_PREREQ(2, 38)
  WRITES(strlcpy, OUT(4), "abc", generous)
  WRITES(wcslcat, WOUT(3), L"abc", 3)
#endif
  READS(strdup, STRING("abc"))
  READS(strndup, BARE("abc"), 3)
  READS(strcmp, STRING("abc"), "abc")
  READS(strcmp, "abcdef", BARE("abx"))
  READS(strncmp, BARE("abc"), "abcd", 3)
  READS(strcasecmp, BARE("ABx"), "abc")
  READS(strncasecmp_l, BARE("ABx"), "abc", generous, locale)
  READS(wcscmp, BARE(L"abx"), L"abc")
  READS(wcscasecmp_l, BARE(L"ABx"), L"abc", locale)
  READS(strcoll, "abc", STRING("abc"))
  READS(strcoll, BARE("abx"), "abcdef")
  READS(wcscoll_l, BARE(L"abx"), L"abcdef", locale)
  READS(strverscmp, BARE("abx"), "abcdef")
  READS(strverscmp, "v12345", BARE("v139."))
  READS(strverscmp, "v0123", BARE("v013"))
  WRITES(strxfrm, OUT(4), "abc", generous)
  WRITES(wcsxfrm, WOUT(2), L"abc", 2)
  READS(strchr, BARE("abc:"), ':')
  READS(strchrnul, STRING("abc"), ':')
  READS(wcschr, BARE(L"abc:"), ':')
  READS(strrchr, STRING("abc"), 'a')
  READS(strstr, BARE("abcd"), "cd")
  READS(strstr, "abcd", STRING("cd"))
  READS(strcasestr, BARE("abCD"), "cd")
  READS(wcsstr, BARE(L"abcd"), L"cd")
  READS(strspn, BARE("abc:"), "abc")
  READS(wcscspn, BARE(L"abc:"), L":")
  READS(strpbrk, BARE("abc:"), ";:")
  READS(strtok, BARE("::abc:"), ":")
  READS(strtok_r, NULL, ":", &(char *){BARE("::abc:")})
  WRITES(strtok_r, text, ":", (char **)OUT(sizeof saved))
  READS(wcstok, BARE(L":abc:"), L":", &wideSaved)
  READS(strsep, &(char *){BARE("abc:")}, ":")
}

static void numbers(locale_t locale) {
  READS(atoi, BARE(" -12a"))
  READS(atof, BARE("1.5e+3e"))
  READS(strtod, BARE("0x1.ap3f"), NULL)
  READS(strtold, STRING("nan"), NULL)
  READS(wcstof_l, BARE(L"1.5."), NULL, locale)
#if !__GLIBC_PREREQ(2, 38) // Or the headers rename them.
  READS(strtol, BARE("0x1fg"), NULL, 0)
  READS(strtoumax, BARE("0178"), NULL, 0)
  READS(wcstoul, STRING(L"zz"), NULL, 36)
  WRITES(strtol, "12", (char **)OUT(sizeof(char *)), 10)
#endif
}

static void conversions(void) {
  mbstate_t state = {0};
  iconv_t same = iconv_open("UTF-8", "UTF-8");
  WRITES(mbstowcs, WOUT(3), "a€", generous)
  WRITES(__mbstowcs_chk, WOUT(3), "a€", generous, unknown)
  READS(mbstowcs, wide, BARE("a€"), 2)
  READS(mbstowcs, NULL, STRING("a€"), 0)
  WRITES(wcstombs, OUT(5), L"a€", generous)
  WRITES(wcstombs, OUT(4), L"a€€", 6)
  READS(wcstombs, text, BARE(L"a€"), 4)
  WRITES(mbsrtowcs, WOUT(3), &(const char *){"a€"}, generous, &state)
  READS(mbsnrtowcs, wide, &(const char *){BARE("a€")}, 4, generous, &state)
  WRITES(wcsnrtombs, OUT(4), &(const wchar_t *){L"a€b"}, 2, generous, NULL)
  READS(wcsrtombs, text, &(const wchar_t *){STRING(L"a€")}, generous, &state)
  READS(mbrtowc, wide, BARE("€"), generous, &state)
  WRITES(mbrtoc16, (char16_t *)OUT(2), "€", 3, &state)
  READS(mblen, BARE("€"), generous)
  WRITES(wcrtomb, OUT(3), L'€', &state)
  WRITES(__wcrtomb_chk, OUT(3), L'€', &state, unknown)
  WRITES(wctomb, OUT(3), L'€')
  WRITES(iconv, same, &(char *){"a€"}, &(size_t){4}, &(char *){OUT(4)}, &(size_t){generous})
  READS(iconv, same, &(char *){BARE("a€")}, &(size_t){4}, &(char *){text}, &(size_t){generous})
}

int main(void) {
  locale_t locale = newlocale(LC_ALL_MASK, "C", NULL);
  if (!setlocale(LC_CTYPE, "C.UTF-8"))
    return 2;
  counted();
  strings(locale);
  numbers(locale);
  conversions();
  return failures != 0;
}
// NOLINTEND
