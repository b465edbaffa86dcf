// A heap that is almost empty stays small, whatever sizes pass through it, in any number of
// threads.
//
// RUN: %cc -O1 %s -o %t && %preload SECHEAP_OPTIONS=profile=strict %t

#include "../../correct/Inputs/correct.h"

#include <pthread.h>

static void *churn(void *unused) {
  unsigned seed = 1;
  for (int round = 0; round < 40000; round++) {
    const size_t least = (size_t)16 << rand_r(&seed) % 13;
    const size_t size = least + rand_r(&seed) % least;
    free(memset(allocate(size), 1, size));
  }
  return unused;
}

int main(void) {
  churn(NULL);
  REQUIRE_RESIDENT_MIB(16);
  pthread_t threads[4];
  for (size_t i = 0; i < COUNT_OF(threads); i++)
    REQUIRE(pthread_create(&threads[i], NULL, churn, NULL) == 0);
  for (size_t i = 0; i < COUNT_OF(threads); i++)
    pthread_join(threads[i], NULL);
  REQUIRE_RESIDENT_MIB(80);
}
