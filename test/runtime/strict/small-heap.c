// A heap that is almost empty stays small, whatever sizes pass through it, in any number of
// threads.
//
// RUN: %cc -O1 %s -o %t && %preload SECHEAP_OPTIONS=profile=strict %t

#include "children.h"
#include "footprint.h"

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
    threads[i] = start_thread(churn, NULL);
  for (size_t i = 0; i < COUNT_OF(threads); i++)
    join_thread(threads[i]);
  REQUIRE_RESIDENT_MIB(80);
}
