// Threads that once used many sizes, and now sleep, hold little. No other thread can take back
// what is in their queues, so malloc_trim shows what stays for good.
// REQUIRES: x86_64
// RUN: %cc -O1 %s -o %t && %preload %t

#include "blocks.h"
#include "children.h"
#include "footprint.h"

enum { THREADS = 200 };

static pthread_barrier_t all_idle;

static void *work_then_sleep(void *number) {
  unsigned seed = (unsigned)(uintptr_t)number;
  for (int round = 0; round < 3000; round++) {
    const size_t least = (size_t)16 << random_below(&seed, 12);
    free(filled(least + random_below(&seed, least), 1));
  }
  pthread_barrier_wait(&all_idle);
  for (;;)
    pause();
}

int main(void) {
  REQUIRE(pthread_barrier_init(&all_idle, NULL, THREADS + 1) == 0);
  const size_t before = measure_footprint().resident;
  for (uintptr_t number = 0; number < THREADS; number++)
    start_thread(work_then_sleep, (void *)number);
  pthread_barrier_wait(&all_idle);
  malloc_trim(0);
  REQUIRE_AT_MOST((measure_footprint().resident - before) / THREADS / KIB, 256);
}
