// A program that starts with raised privileges ignores SECHEAP_OPTIONS.
// REQUIRES: root
// RUN: %cc %s %runtime_a -o %t
// RUN: env SECHEAP_OPTIONS=help=1 %t ordinary 2>&1 | FileCheck %s
// RUN: env SECHEAP_OPTIONS=help=1 %t 2>&1 | FileCheck %s --check-prefix=SECURE
// CHECK: entropy_bits
// SECURE: restarting
// SECURE-NOT: entropy_bits
// SECURE: secure: 1

#include "../Inputs/correct.h"

#include <sys/auxv.h>

int main(int argc, char **argv) {
  use_heap();
  if (argc == 1) {
    // Unequal real and effective ids count as set-id, with no such file left on the disk.
    fputs("restarting\n", stderr);
    REQUIRE(setegid(getgid() + 1) == 0 && execl(argv[0], argv[0], "again", NULL) == 0);
  }
  fprintf(stderr, "secure: %lu\n", getauxval(AT_SECURE));
}
