// Either symbolizer gives lines and inlined frames, and the program notices neither.
// qemu-user cannot start a child that shares memory, as a symbolizer needs.
// UNSUPPORTED: emulator
// RUN: %cc -O2 -gdwarf-4 -fno-optimize-sibling-calls %s -o %t
// RUN: rm -rf %t.gnu %t.fake && mkdir %t.gnu %t.fake && ln -s /usr/bin/addr2line %t.gnu/
// RUN: %preload SECHEAP_OPTIONS=on_error=log %t 2>&1 | FileCheck %s
// RUN: %preload SECHEAP_OPTIONS=on_error=log PATH=%t.gnu %t 2>&1 | FileCheck %s
// CHECK: #0 {{.*}} in inlined {{.*}}tools.c:[[@LINE+23]]
// CHECK-NEXT: in main {{.*}}tools.c:
// CHECK: unnoticed

// A tool that fails leaves the symbol table's names. It gets nothing of our environment.
// RUN: cp %S/Inputs/failing-tool %t.fake/llvm-symbolizer-19
// RUN: %preload SECHEAP_OPTIONS=on_error=log PATH=%t.fake %t 2>&1 | FileCheck %s --check-prefix=PLAIN
// RUN: not grep -e SECHEAP_OPTIONS -e LD_PRELOAD %t.fake/llvm-symbolizer-19.environment
// RUN: test -s %t.fake/llvm-symbolizer-19.environment
// PLAIN: #0 {{.*}} in main
// PLAIN: unnoticed

#include "testing.h"

#include <signal.h>
#include <sys/wait.h>

static volatile sig_atomic_t signalled;

static void note(int number) { signalled = 1; }

__attribute__((always_inline)) static inline void inlined(char *block) {
  free(OPAQUE(block));
  free(block); // NOLINT(*.Malloc)
}

int main(void) {
  signal(SIGCHLD, note);
  const int next_descriptor = dup(2);
  close(next_descriptor);
  inlined(allocate(8));
  REQUIRE(!signalled && waitpid(-1, NULL, WNOHANG | __WALL) == -1 && errno == ECHILD);
  REQUIRE(dup(2) == next_descriptor);
  fputs("unnoticed\n", stderr);
}
