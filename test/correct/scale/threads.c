// Threads are cheap: thousands alive at once, and thousands that each leave a block behind.
// Under qemu-user, the size of the process includes the emulator's.
// UNSUPPORTED: emulator
// RUN: %each_way

#include "../Inputs/correct.h"

#include <limits.h>

enum { COUNT = 2000 };
static pthread_barrier_t barrier;

static void *leave_block(void *wait) {
  for (size_t i = 0; i < 100; i++)
    free(filled(1 + i % 25 * 40, 1));
  char *left = filled(90, 2);
  if (wait) {
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
  }
  return left;
}

int main(void) {
  static char *left[COUNT];
  for (size_t i = 0; i < COUNT; i++)
    left[i] = join_thread(start_thread(leave_block, NULL));
  REQUIRE_RESIDENT_MIB(24);

  static pthread_t threads[COUNT];
  pthread_attr_t small_stack;
  pthread_attr_init(&small_stack);
  pthread_attr_setstacksize(&small_stack, PTHREAD_STACK_MIN + 32 * KIB);
  pthread_barrier_init(&barrier, NULL, COUNT + 1);
  for (size_t i = 0; i < COUNT; i++)
    REQUIRE(pthread_create(&threads[i], &small_stack, leave_block, &barrier) == 0);
  pthread_barrier_wait(&barrier);
  REQUIRE_AT_MOST(measure_footprint().resident / COUNT, 3 * page_size() + 48 * KIB);
  pthread_barrier_wait(&barrier);
  for (size_t i = 0; i < COUNT; i++) {
    check_and_free(join_thread(threads[i]), 2, 90);
    check_and_free(left[i], 2, 90);
  }
}
