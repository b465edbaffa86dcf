// Runs each case in a child, and looks for the words of its report.
#pragma once

// NOLINTBEGIN(bugprone-unchecked-string-to-number-conversion): sscanf is under test.

#include "children.h"

#include <err.h>
#include <gnu/libc-version.h>
#include <locale.h>
#include <obstack.h>
#include <stdarg.h>
#include <syslog.h>
#include <wchar.h>

#define obstack_chunk_alloc malloc
#define obstack_chunk_free free

static char out[512];
static wchar_t wide_out[512];
static char *made;
static struct obstack pile;

static FILE *sink(void) { return fopen("/dev/null", "w"); }

static FILE *stream(const char *text) {
  FILE *file = tmpfile();
  REQUIRE(file && pwrite(fileno(file), text, strlen(text), 0) >= 0);
  return file;
}

static void feed(const char *text) { REQUIRE(dup2(fileno(stream(text)), STDIN_FILENO) == 0); }

static int print_list(const char *format, ...) {
  va_list list;
  va_start(list, format);
  int length = vfprintf(sink(), format, list);
  va_end(list);
  return length;
}

// Reports do not go through the stream.
static void silence(void) { stderr = sink(); }

// A glibc that does not know the modifier takes no argument for it.
static int print_after_width(const char *text) {
  return strverscmp(gnu_get_libc_version(), "2.38") >= 0 ? print_list("%w32d%s", 1, text)
                                                         : print_list("%w32d%s", text);
}

#define TEN(x) x, x, x, x, x, x, x, x, x, x

static int print_far_position(const char *text) {
  char format[4096] = "%301$s";
  for (int i = 1; i <= 300; i++)
    sprintf(format + strlen(format), "%%%d$.0d", i);
  return print_list(format, TEN(TEN(0)), TEN(TEN(0)), TEN(TEN(0)), text);
}

#if defined(OLD_NAMES) || !__GLIBC_PREREQ(2, 29) // Older headers give the old names.
#define GNU_CASES(X) X(WRITE, 8, "", sscanf("abc", "%as", p) == 1)
#else
#define GNU_CASES(X) X(WRITE, 4, "", sscanf("1s", "%as", p) == 1)
#endif

// An older glibc prints these conversions as they stand, and they take no argument.
#if __GLIBC_PREREQ(2, 35)
#define PRINT_AFTER_BINARY(p) (printf("%b%#B%s", 5, 2, p) == 10)
#else
#define PRINT_AFTER_BINARY(p) (printf("%b%#B%s", p) == 8)
#endif

// The access, the bytes that it needs, what the block holds, and the call.
#define CASES(X)                                                                                   \
  X(READ, 4, "abc", printf("<%s>", p) == 5)                                                        \
  X(READ, 4, "a%d", printf(p, 1) == 2)                                                             \
  X(READ, 4, "abc", fprintf(sink(), "%d %f %Lf %*d %% %m%s", 1, 2., 3.L, 4, 5, p) > 0)             \
  X(READ, 4, "abcd", fprintf(sink(), "%.4s", p) == 4)                                              \
  X(READ, 4, "abc", fprintf(sink(), "%.99s", p) == 3)                                              \
  X(READ, 4, "abcd", dprintf(1, "%-*.*s", 9, 4, p) == 9)                                           \
  X(READ, 4, "abc", print_list("%.*s", -1, p) == 3)                                                \
  X(READ, 4, "abcd", print_list("%3$.*2$s%1$Lg", 1.L, 4, p) == 5)                                  \
  X(READ, 4, "abc", sprintf(out, "%s<%s>", (char *)NULL, p) == 11)                                 \
  X(READ, 4, "abc", snprintf(out, 2, "<%s>", p) == 5)                                              \
  X(READ, 4, "abc", asprintf(&made, "<%s>", p) == 5)                                               \
  X(READ, 4, "abc", (obstack_init(&pile), obstack_printf(&pile, "<%s>", p) == 5))                  \
  X(READ, 4, "abc", PRINT_AFTER_BINARY(p))                                                         \
  X(READ, 4, "abc", printf("%y%s", p) == 5)                                                        \
  X(READ, 4, "abc", print_after_width(p) > 0)                                                      \
  X(READ, 4, "abc", print_far_position(p) == 3)                                                    \
  X(READ, 4, "abc", (silence(), warn("%d%s", 1, p), 1))                                            \
  X(READ, 4, "abc", (silence(), errx(0, "%d%s", 1, p), 0))                                         \
  X(READ, 12, L"ab", printf("%ls", p) == 2)                                                        \
  X(READ, 8, L"\xe9\xe9", printf("%.4ls", p) == 4)                                                 \
  X(READ, 12, L"ab", wprintf(L"%S", p) == 2)                                                       \
  X(READ, 4, "abc", fwprintf(sink(), L"%s", p) == 3)                                               \
  X(READ, 12, L"%d", swprintf(wide_out, 9, (wchar_t *)p, 1) == 1)                                  \
  X(WRITE, 1, "", printf("ab%hhn", p) == 2 && *p == 2)                                             \
  X(WRITE, 2, "", printf("ab%hn", p) == 2)                                                         \
  X(WRITE, 4, "", printf("ab%n", p) == 2)                                                          \
  X(WRITE, 8, "", printf("ab%zn", p) == 2)                                                         \
  X(WRITE, 8, "", asprintf((char **)p, "%d", 1) == 1)                                              \
  X(WRITE, 16, "", swprintf((wchar_t *)p, 999, L"%d", 123) == 3)                                   \
  X(WRITE, 1204, "", swprintf((wchar_t *)p, 999, L"%300d", 1) == 300)                              \
  X(READ, 3, "12", sscanf(p, "%d", out) == 1)                                                      \
  X(READ, 3, "%d", sscanf("12", p, out) == 1)                                                      \
  X(WRITE, 4, "", sscanf("1  abc def", "%*d%99s", p) == 1 && !strcmp(p, "abc"))                    \
  X(WRITE, 4, "", sscanf("abc 1", "%s%y", p, out) == 1)                                            \
  X(WRITE, 4, "", sscanf("abcdef", "%3s", p) == 1)                                                 \
  X(WRITE, 4, "", sscanf("a]%d", "%[]a%]", p) == 1)                                                \
  X(WRITE, 3, "", sscanf("abc", "%9c", p) != 0)                                                    \
  X(WRITE, 4, "", sscanf("abc 1", "%2$s%1$d", out, p) == 2 && *out == 1)                           \
  X(WRITE, 12, "", sscanf("\xc3\xa9z", "%ls", p) == 1)                                             \
  X(WRITE, 8, "", sscanf("\xc3\xa9z", "%2lc", p) == 1)                                             \
  X(WRITE, 8, "", sscanf("abc", "%ms", p) == 1)                                                    \
  X(WRITE, 2, "", sscanf("1", "%hd", p) == 1)                                                      \
  X(WRITE, 8, "", sscanf("1", "%lf", p) == 1)                                                      \
  X(WRITE, 4, "", sscanf("1", "1%n", p) == 0)                                                      \
  X(WRITE, 4, "", fscanf(stream(" abc def"), "%s", p) == 1 && !strcmp(p, "abc"))                   \
  X(WRITE, 4, "", (feed("a b\n"), scanf("%[^\n]", p) == 1))                                        \
  X(WRITE, 4, "", swscanf(L"\xe9z", L"%s", p) == 1)                                                \
  X(WRITE, 12, "", fwscanf(stream("ab c"), L"%ls", p) == 1)                                        \
  X(WRITE, 12, "", (feed("ab c"), wscanf(L"%l[ab]", p) == 1))                                      \
  GNU_CASES(X)

enum { PADDING = 12000 };
enum Mode { RIGHT, SHORT, FREED };

static char *prepare(enum Mode mode, size_t size, const void *contents, size_t bytes) {
  size -= mode == SHORT;
  // The end of a larger block, whose place none of the call's own allocations will take.
  char *start = allocate(PADDING + size);
  char *block = start + PADDING;
  memcpy(block, contents, bytes < size ? bytes : size);
  if (mode == FREED)
    free(OPAQUE(start));
  return block;
}

static void expect(struct captured *child, enum Mode mode, const char *access, const char *call) {
  await_captured(child);
  const char *kind = mode == SHORT ? "heap-buffer-overflow in " : "heap-use-after-free in ";
  if (mode == RIGHT ? child->status == 0 && !*child->errors
                    : was_stopped(child, kind) && was_stopped(child, access))
    return;
  fprintf(stderr, "%s, mode %d: status %d\n%s", call, mode, child->status, child->errors);
  exit(1);
}

int main(void) {
  int mode;
  struct captured child;
  REQUIRE(setlocale(LC_ALL, "C.UTF-8"));
#define TRY(access, size, contents, call)                                                          \
  for (mode = RIGHT; mode <= FREED; mode++) {                                                      \
    if (fork_captured(&child)) {                                                                   \
      REQUIRE(dup2(fileno(sink()), STDOUT_FILENO) >= 0);                                           \
      char *p = prepare(mode, size, contents, sizeof(contents));                                   \
      _exit(!(call));                                                                              \
    }                                                                                              \
    expect(&child, mode, #access " of ", #call);                                                   \
  }
  CASES(TRY)

  // A freed block that the call does not touch is no mistake.
  char *freed = prepare(FREED, 8, "", 1);
  REQUIRE(snprintf(out, sizeof out, "%.0s%p", freed, freed) > 0);
  REQUIRE(sscanf("x", "%d%s", freed, freed) == 0);
  setlogmask(LOG_MASK(LOG_ERR));
  syslog(LOG_DEBUG, "<%s>", freed);
  return 0;
}

// NOLINTEND(bugprone-unchecked-string-to-number-conversion)
