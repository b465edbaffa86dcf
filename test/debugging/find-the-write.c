// The recipe of docs/reports.md: the address from one run's report, watched in the next, stops at
// the store that damaged the canary. Only the first run has the kernel's randomization.
// REQUIRES: gdb
// RUN: %cc -g %s %runtime_a -o %t
// RUN: %aborts env SECHEAP_OPTIONS=seed=1 %t 2> %t.report
// RUN: %python %S/Inputs/watch.py %t.report > %t.gdb
// RUN: env SECHEAP_OPTIONS=seed=1 %gdb -x %script -x %t.gdb %t 2>&1 | FileCheck %s
// RUN: %cc -g %s -o %t
// RUN: %gdb -ex 'set environment LD_PRELOAD=%runtime_so' -ex 'set environment SECHEAP_OPTIONS=seed=1' \
// RUN:   -x %script -x %t.gdb %t 2>&1 | FileCheck %s
// RUN: %aborts %preload SECHEAP_OPTIONS=seed=1:profile=strict %t 2> %t.report
// RUN: %python %S/Inputs/watch.py %t.report > %t.gdb
// RUN: env SECHEAP_OPTIONS=seed=1:profile=strict %gdb -x %script \
// RUN:   -ex 'set exec-wrapper env LD_PRELOAD=%runtime_so' -ex 'set startup-with-shell on' \
// RUN:   -x %t.gdb %t 2>&1 | FileCheck %s
// CHECK: is 0 bytes after a live block of 20 bytes
// CHECK: #0 {{.*}}guilty (block={{.*}}) at {{.*}}find-the-write.c

// gdb's own watchpoint stops more often, and one of its stops is that store.
// RUN: %python %S/Inputs/watch.py %t.report plain > %t.gdb
// RUN: env SECHEAP_OPTIONS=seed=1:profile=strict %gdb -ex 'set environment LD_PRELOAD=%runtime_so' \
// RUN:   -x %t.gdb %t 2>&1 | grep '^#0 .*guilty'

#include "testing.h"

static void guilty(char *block) { block[OPAQUE(20)] = 'x'; }

int main(void) {
  // The slot has other blocks first, and some of those own the watched byte.
  for (int round = 0; round < 10000; round++)
    free(memset(allocate(17 + round % 7), round, 17 + round % 7));
  char *block = allocate(20);
  guilty(block);
  free(block);
}
