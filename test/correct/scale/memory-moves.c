// Memory that one size class or thread has freed serves the others, while that thread lives on.
// RUN: %each_way_without_shadow

#include "../Inputs/correct.h"

static pthread_barrier_t turn_over, all_over;

static void *take_turn(void *size) {
  void *blocks = filled_chain(*(size_t *)size, 32 * MIB);
  REQUIRE_RESIDENT_MIB(80);
  free_chain(blocks);
  pthread_barrier_wait(&turn_over);
  pthread_barrier_wait(&all_over);
  return NULL;
}

int main(void) {
  size_t sizes[] = {100, 100, 3000, 500, 50000, MIB, 200, 9000, 200000, 1000};
  pthread_t threads[COUNT_OF(sizes)];
  pthread_barrier_init(&turn_over, NULL, 2);
  pthread_barrier_init(&all_over, NULL, COUNT_OF(sizes) + 1);
  for (size_t i = 0; i < COUNT_OF(sizes); i++) {
    threads[i] = start_thread(take_turn, &sizes[i]);
    pthread_barrier_wait(&turn_over);
  }
  pthread_barrier_wait(&all_over);
  for (size_t i = 0; i < COUNT_OF(sizes); i++)
    join_thread(threads[i]);
}
