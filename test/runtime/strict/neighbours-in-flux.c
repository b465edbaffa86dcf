// Neighbours that other threads free and resize meanwhile, or that the program has protected, raise
// no false alarm.
// RUN: %cc %s -o %t
// RUN: %preload SECHEAP_OPTIONS=check_neighbours=1:zero_on_free=1:entropy_bits=0 %t

#include "testing.h"

#include <pthread.h>
#include <sys/mman.h>

static void *churn(void *unused) {
  // Too few in each thread for an arena of its own, so all share their slabs.
  for (size_t i = 0; i < 3000; i++) {
    char *block = allocate(33);
    for (size_t size = 34; size < 48; size++) {
      REQUIRE(block = realloc(block, size));
      store_bytes(block, 'a', size);
    }
    free(block);
  }
  return unused;
}

int main(void) {
  for (int round = 0; round < 30; round++) {
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
      REQUIRE(pthread_create(&threads[i], NULL, churn, NULL) == 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
      pthread_join(threads[i], NULL);
  }
  for (int i = 0; i < 20; i++) {
    REQUIRE(mprotect(aligned_alloc(page_size(), 100), 100, PROT_NONE) == 0);
    free(aligned_alloc(page_size(), 100));
  }
}
