// Threads that come and go trade blocks, by every call there is, and raise no false alarm. An
// argument sets the number of calls.
//
// RUN: %cc -O1 %s -o %t
// RUN: %shadowed:shadow_level=2 %t 1000000 && %shadowed:shadow_level=4 %t 1000000
// RUN: %shadowed:shadow_level=4 GLIBC_TUNABLES=glibc.malloc.tcache_count=100 %t 500000
// RUN: %shadowed:shadow_level=4 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 %t 200000
// RUN: %shadowed:shadow_level=4 MALLOC_ARENA_MAX=1 MALLOC_MMAP_THRESHOLD_=2000 %t 200000

#include "testing.h"

#include <malloc.h>
#include <pthread.h>

enum { THREADS = 32, WAVES = 5, PLACES = 4096 };

static char *places[PLACES];
static size_t steps;

static char *make(unsigned *state, char *old) {
  const int how = rand_r(state) % 8;
  const size_t size = 1 + rand_r(state) % (rand_r(state) % 200 == 0 ? 400000
                                           : how % 2                ? 1500
                                                                    : 100);
  if (how >= 3)
    free(old);
  char *made = how < 3    ? realloc(old, size)
               : how == 3 ? calloc(size, 1)
               : how == 4 ? memalign((size_t)32 << rand_r(state) % 5, size)
                          : malloc(size);
  REQUIRE(made && malloc_usable_size(made) == size);
  memset(made + size / 2, 1, size < 2000 ? size - size / 2 : 1);
  return made;
}

static void *trade(void *seed) {
  unsigned state = (unsigned)(uintptr_t)seed;
  char *held = NULL;
  for (size_t step = 0; step < steps; step++) {
    held =
        __atomic_exchange_n(&places[rand_r(&state) % PLACES], make(&state, held), __ATOMIC_ACQ_REL);
    if (step % 20000 == 19999)
      malloc_trim(0);
  }
  free(held);
  return NULL;
}

int main(int argc, char **argv) {
  steps = to_size(argv[1]) / THREADS / WAVES;
  for (size_t wave = 0; wave < WAVES; wave++) {
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
      REQUIRE(pthread_create(&threads[i], NULL, trade, (void *)(wave * THREADS + i)) == 0);
    for (size_t i = 0; i < THREADS; i++)
      REQUIRE(pthread_join(threads[i], NULL) == 0);
  }
}
