// Output is made once, so a program's conversion runs once, and %n cannot change what was printed.
// RUN: %cc -w %s -o %t && %t right && %preload %t right
// RUN: %aborts %preload %t wrong 2>&1 | FileCheck %s
// RUN: %preload SECHEAP_OPTIONS=on_error=log %t wrong 2>&1 | FileCheck %s

// CHECK: heap-buffer-overflow in sprintf

#include "testing.h"

#include <printf.h>
#include <wchar.h>

static int runs;

static int print(FILE *to, const struct printf_info *info, const void *const *arguments) {
  return info->wide ? fwprintf(to, L"%600d", ++runs) : fprintf(to, "%600d", ++runs);
}

static int describe(const struct printf_info *info, size_t count, int *types, int *sizes) {
  return 0;
}

int main(int argc, char **argv) {
  // The alignment leaves the rest of a page mapped after the block.
  char *text = valloc(601 - is_wrong(argv)), *roomy = allocate(700);
  wchar_t *wide = malloc(601 * sizeof *wide);
  char word[] = "abc";
  REQUIRE(sprintf(roomy, "%s%300d%hhn", word, 1, word) == 303 && strncmp(roomy, "abc", 3) == 0);
  REQUIRE(sprintf(roomy, "%s!", roomy) == 304 && strncmp(roomy, "abc", 3) == 0);

  REQUIRE(register_printf_specifier('N', print, describe) == 0);
  REQUIRE(sprintf(text, "%N") == 600 && runs == 1 && text[599] == '1');
  REQUIRE(snprintf(roomy, 9999, "%N") == 600 && runs == 2 && roomy[599] == '2');
  REQUIRE(swprintf(wide, 9999, L"%N") == 600 && runs == 3 && wide[599] == '3');
  _exit(0);
}
