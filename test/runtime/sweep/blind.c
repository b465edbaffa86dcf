// Where no scan can be made, freed blocks keep their addresses and give back their pages.
//
// RUN: %cc %s -o %t
// RUN: %preload SECHEAP_OPTIONS=sweep=1 %t proc 2>&1 | FileCheck %s -DCAUSE='read /proc'
// RUN: %preload SECHEAP_OPTIONS=sweep=1 %t trace 2>&1 | FileCheck %s -DCAUSE='trace the process'
// RUN: %preload SECHEAP_OPTIONS=sweep=1:profile=strict %t trace
// RUN: %preload SECHEAP_OPTIONS=sweep=1:backend=server %t trace
// RUN: %aborts %preload SECHEAP_OPTIONS=sweep=1 %t trace use 2>&1 | grep heap-use-after-free
// CHECK: sweep=1 cannot [[CAUSE]]{{.*}} keep their addresses

#include "sandbox.h"

#include <pthread.h>
#include <sys/resource.h>

static void *wait_for_ever(void *unused) {
  for (;;)
    pause();
  return unused;
}

int main(int argc, char **argv) {
  if (argv[1][0] == 'p') {
    REQUIRE(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0}) == 0);
  } else {
    forbid(SYS_ptrace);
    REQUIRE(pthread_create(&(pthread_t){0}, NULL, wait_for_ever, NULL) == 0);
  }
  char *stale = allocate(1000);
  free(OPAQUE(stale));
  for (int round = 0; round < 400000; round++) {
    char *block = memset(allocate(1000), 1, 1000);
    REQUIRE(block != stale);
    if (round % 500 != 0)
      free(block);
  }
  struct rusage used;
  REQUIRE(getrusage(RUSAGE_SELF, &used) == 0 && used.ru_maxrss < 48L * KIB);
  if (argc == 3)
    memset(stale, 1, 8);
}
