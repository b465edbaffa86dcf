// Sweeps go on while threads move the only pointer about, sleep, start, end, fork and change users.
//
// RUN: %cc -O1 %s -o %t
// RUN: %preload SECHEAP_OPTIONS=sweep=1:stats=1 %t 2>&1 | FileCheck %s
// RUN: %preload SECHEAP_OPTIONS=sweep=1:stats=1 %t large 2>&1 | FileCheck %s
// CHECK-NOT: cannot
// CHECK: sweeps: {{[4-9]|[1-9][0-9]+}} done
// CHECK-NEXT: pauses: {{[0-9]+}} us in all, the longest {{[0-9]+}} us
// CHECK-NEXT: held bytes: {{[1-9]}}

#include "testing.h"

#include <pthread.h>
#include <sys/wait.h>

enum { SIZE = 200 };

static volatile uintptr_t hidden;
static uintptr_t *places[2];
static bool is_over;
static int ends[2];

static bool goes_on(void) { return !__atomic_load_n(&is_over, __ATOMIC_RELAXED); }

static void churn(int rounds) {
  for (int round = 0; round < rounds; round++) {
    char *block = allocate(SIZE);
    REQUIRE(OPAQUE(-(uintptr_t)block) != hidden);
    free(block);
  }
}

static void *move_pointer(void *unused) {
  for (size_t from = 0; goes_on(); from = 1 - from)
    __atomic_store_n(places[1 - from], __atomic_exchange_n(places[from], 0, __ATOMIC_RELAXED),
                     __ATOMIC_RELAXED);
  return unused;
}

static void *wait_for_byte(void *unused) {
  char byte = 0;
  REQUIRE(read(ends[0], &byte, 1) == 1);
  return unused;
}

static void *live_briefly(void *unused) {
  churn(1000);
  return unused;
}

static void *come_and_go(void *unused) {
  for (int round = 0; goes_on(); round++) {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, live_briefly, NULL) == 0);
    const pid_t child = round % 8 == 0 ? fork() : -1;
    if (child == 0) {
      hidden = 0; // The thread that may hold the pointer is gone.
      churn(30000);
      _exit(0);
    }
    int status = 0;
    REQUIRE(child < 0 || (waitpid(child, &status, 0) == child && status == 0));
    REQUIRE(setgid(getgid()) == 0 && pthread_join(thread, NULL) == 0);
  }
  return unused;
}

static void *run(void *unused) {
  void *(*const jobs[])(void *) = {move_pointer, wait_for_byte, come_and_go};
  pthread_t threads[COUNT_OF(jobs)];
  for (size_t i = 0; i < COUNT_OF(jobs); i++)
    REQUIRE(pthread_create(&threads[i], NULL, jobs[i], NULL) == 0);
  churn(1500000);
  __atomic_store_n(&is_over, true, __ATOMIC_RELAXED);
  REQUIRE(write(ends[1], "", 1) == 1);
  for (size_t i = 0; i < COUNT_OF(jobs); i++)
    pthread_join(threads[i], NULL);
  exit(unused != NULL);
}

int main(int argc, char **argv) {
  static uintptr_t global;
  for (int i = 0; i < 80 && argc == 2; i++)
    memset(allocate(MIB), 1, MIB);
  REQUIRE(pipe(ends) == 0);
  places[0] = &global;
  places[1] = (uintptr_t *)allocate(8);
  global = (uintptr_t)allocate(SIZE);
  hidden = -global;
  free((void *)global);
  pthread_t thread;
  REQUIRE(pthread_create(&thread, NULL, run, NULL) == 0);
  pthread_exit(NULL); // The first thread stays listed, but never answers.
}
