// glibc's hooks, which it had until 2.34, are not called. backend=shadow uses glibc's malloc, which
// does call them, and then says that it cannot follow.
// REQUIRES: split-glibc
// RUN: %cc -w %s -o %t
// RUN: %preload %t 2>&1 | FileCheck %s --check-prefix=LOCAL --implicit-check-not=SecHeap
// RUN: %preload SECHEAP_OPTIONS=backend=shadow %t 2>&1 | FileCheck %s --implicit-check-not=ERROR
// LOCAL: 0 calls
// CHECK: checks no blocks from now on: the program uses glibc's malloc hooks
// CHECK: 1 calls

#include "testing.h"

extern void *(*volatile __malloc_hook)(size_t, const void *); // NOLINT(*-reserved-identifier)

static int calls;

static void *count_call(size_t size, const void *caller) {
  __malloc_hook = NULL;
  calls++;
  return malloc(size);
}

int main(void) {
  __malloc_hook = count_call;
  free(allocate(100));
  __malloc_hook = NULL;
  printf("%d calls\n", calls);
}
