// Random formats and input give what they give under plain glibc: results, errno, targets, and
// the stream's position.
// RUN: %cc -w %s -o %t && %t > %t.plain && %preload %t > %t.checked && cmp %t.plain %t.checked

#include "testing.h"

#include <locale.h>
#include <wchar.h>

enum { ROUNDS = 8000, TARGETS = 4, BYTES = 160 };

static unsigned seed = 1;
#define PICK(array) (array)[rand_r(&seed) % COUNT_OF(array)]

static const char *const scans[] = {
    "%s",   "%3s",  "%999s", "%ls",    "%S",  "%c",    "%5c", "%300c", "%3lc", "%[a-c]", "%[^,]",
    "%d",   "%hhx", "%ld",   "%f",     "%Lf", "%n",    "%*s", "%*d",   "%%",   " ",      ",",
    "%1$s", "%2$d", "%p",    "%l[^ ]", "%0s", "%2$4c", "%y",  "%[]a]", "%'d",  "%Ls",    "%zs"};
static const char *const inputs[] = {"abc", " ", "\n", "12", "-3.5", ",", "%", "\xc3\xa9", "]", ""};
static const wchar_t *const prints[] = {L"%1$s", L"%1$.1s", L"%1$9s", L"-", L"%m", L"%1$30s"};

static void show(int result, char **targets) {
  const int error = errno;
  uint32_t hash = 0;
  for (int i = 0; i < TARGETS; i++)
    for (int j = 0; j < BYTES; j++)
      hash = hash * 31 + (unsigned char)targets[i][j];
  printf(" %d %d %x\n", result, error, hash);
  for (int i = 0; i < TARGETS; i++)
    memset(targets[i], '#', BYTES);
  errno = EDOM;
}

int main(void) {
  REQUIRE(setlocale(LC_ALL, "C.UTF-8"));
  char *t[TARGETS];
  for (int i = 0; i < TARGETS; i++)
    t[i] = memset(allocate(BYTES), '#', BYTES);
  for (int round = 0; round < ROUNDS; round++) {
    char format[64] = "", input[64] = "";
    wchar_t wide_format[64], wide_input[64];
    for (int i = 0; i < TARGETS; i++)
      strcat(format, PICK(scans));
    for (int i = rand_r(&seed) % 8; i > 0; i--)
      strcat(input, PICK(inputs));
    mbstowcs(wide_format, format, 64);
    mbstowcs(wide_input, input, 64);
    printf("%s <%s>", format, input);
    errno = EDOM;
    show(sscanf(input, format, t[0], t[1], t[2], t[0]), t);
    show(swscanf(wide_input, wide_format, t[0], t[1], t[2], t[3]), t);
    show(swprintf((wchar_t *)t[0], 1 + rand_r(&seed) % 99, PICK(prints), input), t);

    // A stream may hold null characters.
    const size_t length = strlen(strcat(input, "c"));
    input[rand_r(&seed) % length] = round % 2 ? '\0' : '\xff';
    FILE *stream = fmemopen(input, length, "r");
    errno = EDOM;
    show(fscanf(stream, format, t[0], t[1], t[2], t[3]), t);
    printf("%ld %d\n", ftell(stream), feof(stream));
    fclose(stream);
  }
}
