// A thread may first allocate in any round of its key destructors, and leaves nothing behind.
// RUN: %each_way

#include "../Inputs/correct.h"

#include <limits.h>

static pthread_key_t key;
static int first_round;
static _Thread_local int rounds;

static void destruct(void *value) {
  if (++rounds >= first_round)
    for (size_t i = 0; i < 200; i++)
      free(filled(1 + i % 20 * 100, 1));
  pthread_setspecific(key, value);
}

static void *arm(void *unused) {
  REQUIRE(pthread_setspecific(key, &key) == 0);
  return NULL;
}

int main(void) {
  use_heap();
  REQUIRE(pthread_key_create(&key, destruct) == 0);
  for (first_round = 1; first_round <= PTHREAD_DESTRUCTOR_ITERATIONS; first_round++) {
    for (int i = 0; i < (is_emulated() ? 10 : 500); i++)
      join_thread(start_thread(arm, NULL));
    REQUIRE_RESIDENT_MIB(24);
  }
}
