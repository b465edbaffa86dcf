// A child of vfork cannot pause the threads whose memory it shares, so it does not sweep.
//
// RUN: %cc %s -o %t && %preload SECHEAP_OPTIONS=sweep=1:stats=1 %t 2>&1 | FileCheck %s
// CHECK: sweeps: 1 done, 1 failed

#include "testing.h"

#include <malloc.h>
#include <pthread.h>

static void *wait_for_ever(void *unused) {
  for (;;)
    pause();
  return unused;
}

int main(void) {
  pthread_t thread;
  REQUIRE(pthread_create(&thread, NULL, wait_for_ever, NULL) == 0);
  // NOLINTBEGIN(*-vfork,bugprone-unsafe-functions): the case under test.
  if (vfork() == 0)
    _exit(malloc_trim(0));
  // NOLINTEND(*-vfork,bugprone-unsafe-functions)
  malloc_trim(0);
}
