// Calls that are judged and then jumped to keep all their arguments, and their caller.
// RUN: %cc -w %s -o %t && %t right && %preload %t right 2>&1 | FileCheck %s --check-prefix=RIGHT
// RUN: %aborts %preload %t wrong error 2>&1 | FileCheck %s -DNAME=error
// RUN: %aborts %preload %t wrong error_at_line 2>&1 | FileCheck %s -DNAME=error_at_line
// RUN: %aborts %preload %t wrong strfmon 2>&1 | FileCheck %s -DNAME=strfmon
// RUN: %aborts %preload %t wrong dlopen 2>&1 | FileCheck %s -DNAME=dlopen
// RUN: %aborts %preload %t wrong dlsym 2>&1 | FileCheck %s -DNAME=dlsym
// RUN: %aborts %preload %t wrong dlvsym 2>&1 | FileCheck %s -DNAME=dlvsym
// RUN: %aborts %preload %t wrong popen 2>&1 | FileCheck %s -DNAME=popen
// RUN: %aborts %preload %t wrong execl 2>&1 | FileCheck %s -DNAME=execl
// RUN: %aborts %preload %t wrong execle 2>&1 | FileCheck %s -DNAME=execle
// RIGHT: : 1 2 3 4 5 6 0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.9 1.5 last
// RIGHT-NEXT: :file:1: first
// CHECK: ERROR: SecHeap: heap-use-after-free in [[NAME]]
// CHECK: #{{[01]}} {{.*}}{{main|forwarded}}

#include "testing.h"

#include <dlfcn.h>
#include <error.h>
#include <monetary.h>

static const char *mistaken = "";

static char *text_for(const char *function, const char *text) {
  char *copy = strdup(text);
  if (strcmp(function, mistaken) == 0)
    free(OPAQUE(copy));
  return copy; // NOLINT(*.Malloc): the mistake.
}

int main(int argc, char **argv) {
  mistaken = is_wrong(argv) ? argv[2] : "";
  // More arguments of each kind than there are registers.
  error(0, 0, "%d %d %d %d %d %d %g %g %g %g %g %g %g %g %g %Lg %s", 1, 2, 3, 4, 5, 6, .1, .2, .3,
        .4, .5, .6, .7, .8, .9, 1.5L, text_for("error", "last"));
  error_at_line(0, 0, "file", 1, "%s", text_for("error_at_line", "first"));

  char *money = text_for("strfmon", ".....");
  REQUIRE(strfmon(money, 6, "%.2n", 1.25) == 4 && strcmp(money, "1.25") == 0);

  REQUIRE(dlopen(text_for("dlopen", "libc.so.6"), RTLD_NOW));
  // Only the runtime has this, so a search that started behind the runtime would miss it.
  void *next = dlsym(RTLD_NEXT, text_for("dlsym", "secheap_range"));
  REQUIRE(next == dlsym(RTLD_DEFAULT, "secheap_range"));
  REQUIRE(!dlvsym(RTLD_DEFAULT, "missing", text_for("dlvsym", "NONE")));

  // NOLINTNEXTLINE(cert-env33-c, *-command-processor)
  REQUIRE(pclose(popen(text_for("popen", "exit 0"), "r")) == 0);
  REQUIRE(execl("/missing", "1", "2", "3", "4", "5", "6", "7", "8", text_for("execl", "9"), NULL));
  char *environment[] = {text_for("execle", "A=1"), NULL};
  REQUIRE(execle("/missing", "1", NULL, environment));
}
