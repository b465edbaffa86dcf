// Searches of strings that span pages give glibc's answers, wherever the match lies.
// RUN: %cc -w %s -o %t && %t right > %t.plain && %preload %t right > %t.checked
// RUN: cmp %t.plain %t.checked
// RUN: %aborts %preload %t wrong 2>&1 | FileCheck %s

// CHECK: heap-buffer-overflow in strstr

#include "testing.h"

#include <wchar.h>

enum { MOST = 9000 };

static unsigned seed = 1;
static size_t below(size_t bound) { return rand_r(&seed) % bound; }

#define SHOW(found, start) printf(" %td", (found) ? (found) - (start) : -1)

static void narrow(char *text, const char *needle, const char *set) {
  SHOW(strstr(text, needle), text);
  SHOW(strcasestr(text, needle), text);
  SHOW(strpbrk(text, set), text);
  SHOW(strchr(text, *set), text);
  SHOW(strchrnul(text, *set), text);
  printf(" %zu %zu", strspn(text, "ab"), strcspn(text, set));
  char *saved, *token = strtok(text, set);
  for (int i = 0; i < 3; i++, token = strtok(NULL, set))
    SHOW(token, text);
  for (int i = 0; i < 3; i++) {
    token = strtok_r(i ? NULL : text, "a", &saved);
    SHOW(token, text);
    SHOW(saved, text);
  }
  for (saved = text; saved && saved < text + 9;) {
    printf(" %zu", strlen(strsep(&saved, "b")));
    SHOW(saved, text);
  }
}

static void wide(wchar_t *text, const wchar_t *needle) {
  SHOW(wcsstr(text, needle), text);
  SHOW(wcspbrk(text, L",;"), text);
  SHOW(wcschr(text, ';'), text);
  printf(" %zu", wcsspn(text, L"ab"));
  wchar_t *saved, *token;
  for (int i = 0; i < 3; i++) {
    token = wcstok(i ? NULL : text, L",;", &saved);
    SHOW(token, text);
    SHOW(saved, text);
  }
}

int main(int argc, char **argv) {
  if (is_wrong(argv))
    return !strstr(memset(allocate(MOST), 'a', MOST), "ab");

  static const char *const sets[] = {",;", ",", "", ";,0123456789ABCDEFGHIJ"};
  static const size_t needles[] = {1, 2, 12, 70, 256, 257, 3000};
  static char needle[MOST];
  static wchar_t wide_needle[MOST];
  for (int round = 0; round < 1500; round++) {
    const size_t length = 1 + below(round % 2 ? MOST : 200), size = length + 1 + below(50);
    char *text = memset(allocate(size), ';', size);
    for (size_t i = 0; i < length; i++)
      text[i] = below(length) < 2 ? ",;"[below(2)] : "ab"[round % 3 && below(2)];
    text[length] = 0;
    // Half of the needles start at a rare character, so that most of the text cannot match.
    const char *rare = round % 4 < 2 ? strpbrk(text, ",;") : NULL;
    snprintf(needle, needles[below(COUNT_OF(needles))] + 1, "%s",
             rare ? rare : text + below(length));
    if (below(4) == 0)
      needle[strlen(needle) - 1] = 'B';
    wchar_t *wide_text = wmemset(malloc(size * sizeof(wchar_t)), ';', size);
    mbstowcs(wide_text, text, length + 1);
    mbstowcs(wide_needle, needle, MOST);
    narrow(text, needle, sets[below(COUNT_OF(sets))]);
    wide(wide_text, wide_needle);
    printf("\n");
    free(text);
    free(wide_text);
  }
}
