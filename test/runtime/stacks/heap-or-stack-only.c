// RUN: %cc %s -o %t && %preload %t wrong global
// RUN: %preload SECHEAP_OPTIONS=heap_or_stack_only=1 %t right
// RUN: %aborts %preload SECHEAP_OPTIONS=heap_or_stack_only=1 %t wrong global 2>&1 | FileCheck %s
// RUN: %aborts %preload SECHEAP_OPTIONS=heap_or_stack_only=1 %t wrong mapped 2>&1 | FileCheck %s
// Large thread-local variables move what marks the top of a thread's stack.
// RUN: %cc -DLOCALS=100000 %s -o %t && %preload SECHEAP_OPTIONS=heap_or_stack_only=1 %t right
// CHECK: ERROR: SecHeap: foreign-write in memcpy

#include "testing.h"

#include <pthread.h>
#include <sys/mman.h>

#ifdef LOCALS
__thread char locals[LOCALS];
#endif

static char global[16];
static pthread_barrier_t barrier;
static char *volatile in_thread;

static void fill(char *buffer) { memcpy(OPAQUE(buffer), "read from a global", 16); }

static void *run(void *in_main) {
  char own[16];
  fill(own);
  fill(in_main);
  in_thread = own;
  pthread_barrier_wait(&barrier);
  pthread_barrier_wait(&barrier);
  in_thread = NULL;
  return NULL;
}

int main(int argc, char **argv) {
  char own[16];
  fill(own);
  fill(allocate(16));
  memcpy(argv[0], "x", OPAQUE(1));
  memcpy(global, own, OPAQUE(0));
  pthread_t thread;
  pthread_barrier_init(&barrier, NULL, 2);
  REQUIRE(pthread_create(&thread, NULL, run, own) == 0);
  pthread_barrier_wait(&barrier);
  fill(in_thread);
  if (is_wrong(argv))
    fill(argv[2][0] == 'g'
             ? global
             : mmap(NULL, MIB, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0));
  pthread_barrier_wait(&barrier);
  return pthread_join(thread, NULL);
}
