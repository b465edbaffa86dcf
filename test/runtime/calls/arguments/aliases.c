// Other forms of the memory and string functions: each argument of the rows in aliases.def.
// RUN: rm -rf %t.folder && mkdir %t.folder && cd %t.folder
// RUN: %cc -w %s -o %t && %preload PATH=/nonexistent %t

#include "../Inputs/arguments.h"

#include <wchar.h>

long __strtol_internal(const char *, char **, int, int);
long __strtol_l(const char *, char **, int, void *);
unsigned long __strtoul_internal(const char *, char **, int, int);
unsigned long __strtoul_l(const char *, char **, int, void *);
long __strtoll_internal(const char *, char **, int, int);
long __strtoll_l(const char *, char **, int, void *);
unsigned long __strtoull_internal(const char *, char **, int, int);
unsigned long __strtoull_l(const char *, char **, int, void *);
float __strtof_internal(const char *, char **, int);
double __strtod_internal(const char *, char **, int);
long double __strtold_internal(const char *, char **, int);
long __wcstol_internal(const wchar_t *, wchar_t **, int, int);
long __wcstol_l(const wchar_t *, wchar_t **, int, void *);
unsigned long __wcstoul_internal(const wchar_t *, wchar_t **, int, int);
unsigned long __wcstoul_l(const wchar_t *, wchar_t **, int, void *);
long __wcstoll_internal(const wchar_t *, wchar_t **, int, int);
long __wcstoll_l(const wchar_t *, wchar_t **, int, void *);
unsigned long __wcstoull_internal(const wchar_t *, wchar_t **, int, int);
unsigned long __wcstoull_l(const wchar_t *, wchar_t **, int, void *);
float __wcstof_internal(const wchar_t *, wchar_t **, int);
float __wcstof_l(const wchar_t *, wchar_t **, void *);
double __wcstod_internal(const wchar_t *, wchar_t **, int);
double __wcstod_l(const wchar_t *, wchar_t **, void *);
long double __wcstold_internal(const wchar_t *, wchar_t **, int);
long double __wcstold_l(const wchar_t *, wchar_t **, void *);
size_t __strftime_l(char *, size_t, const char *, const void *, void *);
size_t __wcsftime_l(void *, size_t, const void *, const void *, void *);
void *__newlocale(int, const char *, void *);
size_t __wctype_l(const char *, void *);

static void prepare(void) {}

// NOLINTBEGIN(bugprone-*): these functions are under test, whatever their merits.
CALL(__strtol_internal, TEXT("12"), ROOM(8), 10, 0)
CALL(__strtol_l, TEXT("12"), ROOM(8), 10, c_locale())
CALL(__strtoul_internal, TEXT("12"), ROOM(8), 10, 0)
CALL(__strtoul_l, TEXT("12"), ROOM(8), 10, c_locale())
CALL(__strtoll_internal, TEXT("12"), ROOM(8), 10, 0)
CALL(__strtoll_l, TEXT("12"), ROOM(8), 10, c_locale())
CALL(__strtoull_internal, TEXT("12"), ROOM(8), 10, 0)
CALL(__strtoull_l, TEXT("12"), ROOM(8), 10, c_locale())
CALL(__strtof_internal, TEXT("12"), ROOM(8), 0)
CALL(__strtod_internal, TEXT("12"), ROOM(8), 0)
CALL(__strtold_internal, TEXT("12"), ROOM(8), 0)
CALL(__wcstol_internal, COPY(L"12", sizeof L"12"), ROOM(8), 10, 0)
CALL(__wcstol_l, COPY(L"12", sizeof L"12"), ROOM(8), 10, c_locale())
CALL(__wcstoul_internal, COPY(L"12", sizeof L"12"), ROOM(8), 10, 0)
CALL(__wcstoul_l, COPY(L"12", sizeof L"12"), ROOM(8), 10, c_locale())
CALL(__wcstoll_internal, COPY(L"12", sizeof L"12"), ROOM(8), 10, 0)
CALL(__wcstoll_l, COPY(L"12", sizeof L"12"), ROOM(8), 10, c_locale())
CALL(__wcstoull_internal, COPY(L"12", sizeof L"12"), ROOM(8), 10, 0)
CALL(__wcstoull_l, COPY(L"12", sizeof L"12"), ROOM(8), 10, c_locale())
CALL(__wcstof_internal, COPY(L"12", sizeof L"12"), ROOM(8), 0)
CALL(__wcstof_l, COPY(L"12", sizeof L"12"), ROOM(8), c_locale())
CALL(__wcstod_internal, COPY(L"12", sizeof L"12"), ROOM(8), 0)
CALL(__wcstod_l, COPY(L"12", sizeof L"12"), ROOM(8), c_locale())
CALL(__wcstold_internal, COPY(L"12", sizeof L"12"), ROOM(8), 0)
CALL(__wcstold_l, COPY(L"12", sizeof L"12"), ROOM(8), c_locale())

CALL(__strftime_l, ROOM(sizeof "2000"), 300, TEXT("%Y"), COPY(&date, sizeof(struct tm)), c_locale())
CALL(__wcsftime_l, ROOM(sizeof L"2000"), 300, L"%Y", &date, c_locale())
CALL(__newlocale, LC_ALL_MASK, TEXT("C"), NULL)
CALL(__wctype_l, TEXT("alpha"), c_locale())
// NOLINTEND(bugprone-*)
