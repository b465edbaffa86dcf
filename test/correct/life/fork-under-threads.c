// Several threads fork while others allocate. Each child frees their blocks and starts a thread.
// qemu-user 7.2 fails an assertion of its own when such a child starts a thread.
// UNSUPPORTED: emulator
// RUN: %each_way

#include "../Inputs/correct.h"

#include <stdatomic.h>

static _Atomic(char *) latest[2];
static atomic_bool done;

static void *publish(void *index) {
  for (unsigned seed = 1; !done;) {
    size_t size = random_below(&seed, (size_t)8 << random_below(&seed, 17));
    free(atomic_exchange(&latest[size % 2], allocate(size)));
  }
  return NULL;
}

static void take_over(void) {
  free(latest[0]);
  free(latest[1]);
  join_thread(start_thread(use_heap_in_thread, NULL));
  malloc_trim(0);
  use_heap();
}

static void *fork_often(void *unused) {
  for (int i = 0; i < 15; i++)
    in_child(take_over);
  return NULL;
}

int main(void) {
  pthread_t one = start_thread(publish, NULL), two = start_thread(publish, NULL);
  pthread_t forker = start_thread(fork_often, NULL);
  fork_often(NULL);
  join_thread(forker);
  done = true;
  join_thread(one);
  join_thread(two);
}
