// Other threads are stopped before the report is named. The symbolizer here notes how far they have
// got as it starts and as it ends. Where a suppression then matches, they go on.
//
// UNSUPPORTED: emulator
// RUN: rm -rf %t.dir && mkdir %t.dir && ln -s %t %t.dir/llvm-symbolizer
// RUN: %cc -DFOLDER='"%t.dir"' %s -o %t
// RUN: %preload PATH=%t.dir %t right && not test -e %t.dir/verdict
// RUN: %aborts %preload PATH=%t.dir %t wrong 2>&1 | FileCheck %s && grep -x stopped %t.dir/verdict
// RUN: %preload PATH=%t.dir SECHEAP_OPTIONS=on_error=log %t wrong && grep -x running %t.dir/verdict
// RUN: echo 'double-free:inlined' > %t.list
// RUN: %preload PATH=%t.dir SECHEAP_OPTIONS=suppressions=%t.list %t wrong 2>&1 | count 0
// CHECK: ERROR: SecHeap: double-free in free

#include "testing.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>

#ifndef FOLDER
#define FOLDER "."
#endif

enum { THREADS = 100, BUSY = 2 };

static volatile size_t *steps;

static void *work(void *number) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, NULL);
  for (;; ++*steps)
    if ((uintptr_t)number >= BUSY)
      usleep(1000);
}

static bool moves_within(unsigned milliseconds) {
  const size_t before = *steps;
  for (unsigned waited = 0; waited < milliseconds && *steps == before; waited++)
    usleep(1000);
  return *steps != before;
}

static void act_as_symbolizer(void) {
  usleep(200000);
  FILE *verdict = fopen(FOLDER "/verdict", "w");
  REQUIRE(verdict && fputs(moves_within(300) ? "running\n" : "stopped\n", verdict) >= 0);
  puts("0x0\ninlined\nfile.c:1");
}

int main(int argc, char **argv) {
  const int file = open(FOLDER "/steps", O_RDWR | O_CREAT, 0600);
  REQUIRE(file >= 0 && ftruncate(file, sizeof *steps) == 0);
  steps = mmap(NULL, sizeof *steps, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (argc > 2) {
    act_as_symbolizer();
    return 0;
  }
  pthread_t thread;
  for (uintptr_t i = 0; i < THREADS; i++)
    REQUIRE(pthread_create(&thread, NULL, work, (void *)i) == 0);
  char *block = allocate(8);
  free(OPAQUE(block));
  if (is_wrong(argv))
    free(block);
  REQUIRE(moves_within(10000));
}
