// The checks at exit raise no false alarm while other threads go on allocating.
// RUN: %cc -O1 %s -o %t && %preload SECHEAP_OPTIONS=profile=strict:pool_kib=64 %t
// RUN: %preload SECHEAP_OPTIONS=zero_on_free=1 %t

#include "testing.h"

#include <pthread.h>
#include <sys/wait.h>

static void *churn(void *seed) {
  for (unsigned state = (unsigned)(uintptr_t)seed;;) {
    const size_t size = 1 + rand_r(&state) % 300;
    free(realloc(memset(allocate(size), 'x', size), size + 5));
  }
}

int main(void) {
  for (int run = 0; run < 30; run++) {
    const pid_t child = fork();
    if (child == 0) {
      pthread_t thread;
      for (uintptr_t i = 0; i < 3; i++)
        REQUIRE(pthread_create(&thread, NULL, churn, (void *)i) == 0);
      usleep(5000);
      exit(0);
    }
    int status = -1;
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
  }
}
