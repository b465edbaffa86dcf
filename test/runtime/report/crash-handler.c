// A crash handler learns why from __abort_msg, and its own work adds no report.
//
// RUN: %cc -g %s -o %t
// RUN: %aborts %preload %t error 2>&1 | FileCheck %s --implicit-check-not=ERROR:
// RUN: %cc -g -static %s %runtime_a -o %t.static
// RUN: %aborts %t.static error 2>&1 | FileCheck %s --implicit-check-not=ERROR:
// RUN: %cc -g %s %runtime_a -o %t.archive
// RUN: %aborts %t.archive error 2>&1 | FileCheck %s --implicit-check-not=ERROR:
// CHECK: ERROR: SecHeap: double-free in free
// CHECK: SUMMARY
// CHECK: because =={{[0-9]+}}==ERROR: SecHeap: double-free in free
// CHECK-NEXT: FREE of
// CHECK: dumped
//
// Under on_error=log it may read guard pages after a crash that is none of SecHeap's doing.
// RUN: %aborts %preload SECHEAP_OPTIONS=on_error=log %t abort 2>&1 \
// RUN:   | FileCheck %s --check-prefix=QUIET --implicit-check-not=SecHeap
// RUN: %faults %preload SECHEAP_OPTIONS=on_error=log %t null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=QUIET --implicit-check-not=SecHeap
// QUIET: dumped

#include "testing.h"

#include <dlfcn.h>
#include <signal.h>

// NOLINTBEGIN(clang-analyzer-*, bugprone-*, cert-*, readability-identifier-naming): deliberate
struct message {
  unsigned size;
  char text[];
};
extern struct message *__abort_msg;

static char *small, *large;

static void dump(int number) {
  char copy[64];
  if (__abort_msg) {
    fprintf(stderr, "because %s", __abort_msg->text);
    memcpy(copy, small, OPAQUE(sizeof copy));
    free(small);
  } else {
    (void)((volatile char *)large)[MIB + 100];
  }
  fputs("dumped\n", stderr);
  signal(number, SIG_DFL);
  raise(number);
}

int main(int argc, char **argv) {
  const struct sigaction action = {.sa_handler = dump, .sa_flags = SA_NODEFER};
  sigaction(SIGABRT, &action, NULL);
  sigaction(SIGSEGV, &action, NULL);
  small = allocate(24);
  large = allocate(MIB);
  if (strcmp(argv[1], "abort") == 0)
    abort();
  if (strcmp(argv[1], "null") == 0)
    *OPAQUE((volatile char *)NULL) = 1;
  free(OPAQUE(small));
  free(small);
}
// NOLINTEND(clang-analyzer-*, bugprone-*, cert-*, readability-identifier-naming)
