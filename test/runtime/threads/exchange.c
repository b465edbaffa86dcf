// Threads that free each other's blocks never get the same block twice, nor a damaged one.
// RUN: %cc -O1 %s -o %t && %preload %t

#include "testing.h"

#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>

enum { THREADS = 4, GENERATIONS = 5, ROUNDS = 20000 };

static _Atomic(char *) mailboxes[1024];

static void *exchange(void *argument) {
  unsigned seed = (unsigned)(uintptr_t)argument;
  for (int round = 0; round < ROUNDS; round++) {
    size_t size = 1 + rand_r(&seed) % (round % 500 == 0 ? 400000 : 600);
    char *mine = memset(allocate(size), (char)size, size);
    char *theirs = atomic_exchange(&mailboxes[rand_r(&seed) % COUNT_OF(mailboxes)], mine);
    size = malloc_usable_size(theirs);
    REQUIRE(all_bytes_are(theirs, (char)size, size));
    free(theirs);
  }
  return NULL;
}

int main(void) {
  // Each generation inherits the blocks of threads that have ended.
  for (uintptr_t generation = 0; generation < GENERATIONS; generation++) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
      REQUIRE(pthread_create(&threads[i], NULL, exchange, (void *)(generation * THREADS + i)) == 0);
    for (int i = 0; i < THREADS; i++)
      REQUIRE(pthread_join(threads[i], NULL) == 0);
  }
}
