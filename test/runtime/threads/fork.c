// A child can use the heap, whatever the parent's other threads were doing in it at the fork.
// RUN: %cc %s -o %t && %preload %t

#include "testing.h"

#include <pthread.h>
#include <sys/wait.h>

static void use_heap(void) {
  char *blocks[40];
  size_t size = 1;
  for (size_t i = 0; i < COUNT_OF(blocks); i++, size += size / 3 + 1)
    blocks[i] = allocate(size);
  for (size_t i = 0; i < COUNT_OF(blocks); i++)
    free(blocks[i]);
}

static void *keep_using_heap(void *unused) {
  for (;;)
    use_heap();
}

int main(void) {
  REQUIRE(pthread_atfork(use_heap, use_heap, use_heap) == 0);
  pthread_t thread;
  REQUIRE(pthread_create(&thread, NULL, keep_using_heap, NULL) == 0);

  char *inherited = allocate(100);
  for (int i = 0; i < 100; i++) {
    if (fork() == 0) {
      alarm(60); // Leave no deadlocked child behind.
      free(inherited);
      use_heap();
      _exit(0);
    }
    int status;
    REQUIRE(wait(&status) > 0 && status == 0);
  }
}
