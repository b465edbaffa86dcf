// Seeded calls give the same results, errno and bytes as under plain glibc, and raise no alarm.
// Each is first made on buffers that end at a guard page. If it does not fault there, it is
// correct, however unterminated its strings or generous its limit, and is made again on the heap.
// RUN: %cc -w -O0 -fno-builtin %s -o %t && %t > %t.glibc
// RUN: %preload %t > %t.secheap && cmp %t.glibc %t.secheap

// NOLINTBEGIN: the calls are meant to be reckless.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <iconv.h>
#include <locale.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <wchar.h>

enum { CALLS = 26, ROUNDS = 40000, AREA = 1 << 16, MOST = 2048 };
static sigjmp_buf faulted;
static iconv_t widening;

static void on_fault(int number) { siglongjmp(faulted, number); }
static long offset(const void *found, const void *start) {
  return found ? (const char *)found - (const char *)start : -1;
}
static long sign(int order) { return (order > 0) - (order < 0); }

static long call(int which, char *a, char *b, char *out, size_t limit) {
  static const int bases[] = {0, 2, 8, 10, 16, 36, 1};
  mbstate_t state = {0};
  char *end = a;
  size_t left = limit;
  switch (which) {
  case 0:
    return strlen(a);
  case 1:
    return strnlen(a, limit);
  case 2:
    return sign(strcmp(a, b));
  case 3:
    return sign(strncmp(a, b, limit));
  case 4:
    return sign(strcasecmp(a, b));
  case 5:
    return offset(strchr(a, 'x'), a);
  case 6:
    return offset(memchr(a, 'x', limit), a);
  case 7:
    return offset(strstr(a, "1x"), a);
  case 8:
    return offset(strcasestr(a, "e1"), a);
  case 9:
    return strspn(a, "01 ");
  case 10:
    return strcspn(a, "x.");
  case 11:
    return offset(strtok_r(a, " 0", &end), a) * MOST + offset(end, a);
  case 12:
    return offset(strsep(&end, "."), a) * MOST + offset(end, a);
  case 13:
    return offset(stpcpy(out, a), out);
  case 14:
    return offset(memccpy(out, a, 'x', limit), out);
  case 15:
    return strxfrm(out, a, limit);
  case 16:
    return strtol(a, &end, bases[limit % 7]) ^ offset(end, a);
  case 17:
    return (strtod(a, &end) > 1) + 2 * offset(end, a);
  case 18:
    return mbstowcs((wchar_t *)out, a, limit);
  case 19:
    return mbsnrtowcs((wchar_t *)out, (const char **)&end, limit / 2, limit, &state);
  case 20:
    return mbrtowc((wchar_t *)out, a, limit, &state);
  case 21:
    return wcstombs(out, L"a€b€€c", limit);
  case 22:
    return wcrtomb(out, limit % 2 ? L'€' : 0xd800, &state);
  case 23:
    return iconv(widening, &end, &(size_t){strlen(a)}, &out, &left) * MOST + left;
  case 24:
    return offset(strcpy(out, a), out);
  default:
    return offset(strncat(out, a, limit), out);
  }
}

static size_t make_text(char *text) {
  static const char *const pieces[] = {"0", "1",  "1",   "x",     "e",   "E", ".", " ",    "-", "€",
                                       "p", "0x", "inf", "inity", "nan", "(", ")", "\xff", ""};
  size_t size = rand() % 8 == 0 ? rand() % 600 : 0;
  memset(text, '1', size);
  for (int count = 1 + rand() % 6; count > 0; count--) {
    const char *piece = pieces[rand() % (sizeof pieces / sizeof *pieces)];
    strcpy(text + size, piece);
    size += *piece ? strlen(piece) : 1;
  }
  return size + rand() % 2;
}

int main(void) {
  if (!setlocale(LC_CTYPE, "C.UTF-8"))
    return 2;
  char *guards[3];
  for (int i = 0; i < 3; i++) {
    guards[i] = (char *)mmap(0, 2 * AREA, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + AREA;
    mprotect(guards[i] - AREA, AREA, PROT_READ | PROT_WRITE);
  }
  signal(SIGSEGV, on_fault);
  srand(1);
  int made[CALLS] = {0};
  for (int round = 0; round < ROUNDS; round++) {
    const int which = round % CALLS;
    char texts[3][MOST] = {0};
    size_t sizes[3] = {make_text(texts[0]), make_text(texts[1]), 4 * (rand() % 8)};
    if (which == 20) // mbrtowc's result needs its room even where none is stored.
      sizes[2] = sizeof(wchar_t);
    if (which == 25 && sizes[2] == 0) // strncat needs a string, even where glibc does not look.
      sizes[2] = 1;
    if (rand() % 2)
      memcpy(texts[1], texts[0], sizes[1] = sizes[0] - rand() % 2);
    const size_t limit = rand() % 2 ? rand() % 12 : rand() % 1000;
    char *buffers[3];
    for (int i = 0; i < 3; i++)
      buffers[i] = memcpy(guards[i] - sizes[i], texts[i], sizes[i]);
    // A fault would leave a descriptor half way.
    if (which == 23)
      widening = iconv_open("WCHAR_T", "UTF-8");
    if (sigsetjmp(faulted, 1))
      continue;
    call(which, buffers[0], buffers[1], buffers[2], limit);

    for (int i = 0; i < 3; i++)
      buffers[i] = memcpy(malloc(sizes[i]), texts[i], sizes[i]);
    errno = EDOM;
    const long result = call(which, buffers[0], buffers[1], buffers[2], limit);
    printf("%d: %ld %d ", round, result, errno);
    for (int i = 0; i < 3; i++) {
      fwrite(buffers[i], 1, sizes[i], stdout);
      free(buffers[i]);
    }
    putchar('\n');
    made[which]++;
  }
  for (int which = 0; which < CALLS; which++)
    if (made[which] < 100)
      return 3;
}
// NOLINTEND
