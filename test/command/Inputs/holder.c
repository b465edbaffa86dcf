// Fills a heap in many ways, says "ready", and keeps it until its input ends. Before that it takes
// each step that an argument names.
#include "testing.h"

#include <pthread.h>

enum { SMALL = 20000, LARGE = 20 };
static char *blocks[SMALL + LARGE];

static void fill(void) {
  for (size_t i = 0; i < COUNT_OF(blocks); i++)
    blocks[i] = allocate(i < SMALL ? i % 100 == 0 ? i * 5 : i % 700 : (i - SMALL + 1) * 200 * KIB);
  for (size_t i = 0; i < COUNT_OF(blocks); i += 3) {
    free(blocks[i]);
    blocks[i] = NULL;
  }
}

__attribute__((noinline)) void overread(void) {
  char copy[8];
  char *block = calloc(1, 4);
  memcpy(copy, block, OPAQUE(5));
  OPAQUE(copy);
  free(block);
}

__attribute__((noinline)) void free_twice(void) {
  char *block = allocate(4);
  free(OPAQUE(block));
  free(block);
  OPAQUE(0);
}

static void *churn(void *unused) {
  for (;;) {
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
      free(blocks[i]);
    fill();
  }
}

static void *outlive(void *unused) {
  while (count_mappings() != 0) // They are shown for the first thread, until that has ended.
    sched_yield();
  exit(!wait_for_end_of_input());
}

int main(int argc, char **argv) {
  fill();
  pthread_t thread;
  for (char **step = argv + 1; *step; step++) {
    if (strcmp(*step, "overread") == 0)
      overread();
    else if (strcmp(*step, "free-twice") == 0)
      free_twice();
    else if (strcmp(*step, "vanish") == 0)
      REQUIRE(unlink(argv[0]) == 0);
    else if (strcmp(*step, "chroot") == 0)
      REQUIRE(chroot(".") == 0);
    else if (strcmp(*step, "churn") == 0)
      REQUIRE(pthread_create(&thread, NULL, churn, NULL) == 0);
    else if (strcmp(*step, "leave") == 0 && pthread_create(&thread, NULL, outlive, NULL) == 0)
      pthread_exit(NULL);
  }
  return !wait_for_end_of_input();
}
