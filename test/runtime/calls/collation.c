// In a locale with rules of its own too, strcoll is judged by as much as settles the order.
// UNSUPPORTED: emulator
// RUN: rm -rf %t.d && mkdir %t.d
// RUN: localedef -c --quiet -i %S/Inputs/case-comes-second.locale %t.d/ruled || true
// RUN: test -f %t.d/ruled/LC_COLLATE
// RUN: %cc -w %s -o %t && %preload LOCPATH=%t.d %t right
// RUN: %aborts %preload LOCPATH=%t.d %t wrong 2>&1 | FileCheck %s

// CHECK: heap-buffer-overflow in strcoll

#include "testing.h"

#include <locale.h>
#include <sys/mman.h>

int main(int argc, char **argv) {
  REQUIRE(setlocale(LC_COLLATE, "ruled") && strcoll("Ab", "az") < 0 && strcoll("a", "A") < 0);
  const size_t readable = 8 * page_size();
  char *text = memset(aligned_alloc(page_size(), 2 * readable), 'a', readable);
  REQUIRE(mprotect(text + readable, readable, PROT_NONE) == 0);
  REQUIRE(strcoll(text, "b") < 0 && strcoll("AAAAAAAAAb", text) > 0);

  // A difference in case alone settles nothing, so the call reads on.
  char *unterminated = memcpy(allocate(3), is_wrong(argv) ? "aAa" : "aba", 3);
  REQUIRE(strcoll(unterminated, "aaa") > 0);
  _exit(0);
}
