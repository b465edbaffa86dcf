// A read with a generous count leaves nothing behind if its thread is cancelled, or a handler jumps
// out of it.
// UNSUPPORTED: emulator
// RUN: %cc -w %s -o %t && %preload %t

#include "footprint.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

enum { ROUNDS = 100, BLOCK = 4 * MIB };

static int ends[2];
static char *block;
static sigjmp_buf out;
static volatile sig_atomic_t is_waiting;

static void *wait_for_data(void *unused) {
  read(ends[0], block, 2 * BLOCK);
  return NULL;
}

static void jump_out(int signal) {
  if (is_waiting)
    siglongjmp(out, 1);
}

static void cancel_one(void) {
  pthread_t thread;
  REQUIRE(pthread_create(&thread, NULL, wait_for_data, NULL) == 0);
  REQUIRE(pthread_cancel(thread) == 0 && pthread_join(thread, NULL) == 0);
}

int main(void) {
  REQUIRE(pipe(ends) == 0);
  block = allocate(BLOCK);
  cancel_one();
  const size_t before = measure_footprint().mapped;
  for (int round = 0; round < ROUNDS; round++)
    cancel_one();

  signal(SIGALRM, jump_out);
  REQUIRE(setitimer(ITIMER_REAL, &(struct itimerval){{0, 2000}, {0, 2000}}, NULL) == 0);
  for (volatile int round = 0; round < ROUNDS; round++) {
    if (sigsetjmp(out, 1) == 0) {
      is_waiting = 1;
      wait_for_data(NULL);
    }
    is_waiting = 0;
  }
  REQUIRE(measure_footprint().mapped < before + (size_t)ROUNDS * BLOCK / 2);
}
