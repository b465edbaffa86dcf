// Of two frees of one block at the same moment, only one succeeds.
// RUN: %cc %s -o %t
// RUN: %preload %t right 2>&1 | count 0
// RUN: %preload %t wrong 2>&1 | FileCheck %s

// CHECK-COUNT-100: ERROR: SecHeap: double-free in free

#include "testing.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>

static atomic_int arrived;

static void *free_in_step(void *block) {
  atomic_fetch_add(&arrived, 1);
  for (int spins = 0; atomic_load(&arrived) < 2; spins++)
    if (spins > 100000)
      sched_yield();
  free(block);
  return NULL;
}

static void race(char *first, char *second) {
  pthread_t thread;
  REQUIRE(pthread_create(&thread, NULL, free_in_step, first) == 0);
  free_in_step(second);
  REQUIRE(pthread_join(thread, NULL) == 0);
}

int main(int argc, char **argv) {
  for (int trial = 0; trial < 100; trial++) {
    if (fork() == 0) {
      char *block = allocate(56);
      race(block, is_wrong(argv) ? block : allocate(56));
      _exit(0);
    }
    int status;
    REQUIRE(wait(&status) > 0);
    REQUIRE(is_wrong(argv) ? WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT : status == 0);
  }
}
