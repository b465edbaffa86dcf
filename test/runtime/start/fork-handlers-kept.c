// A fork reads glibc's list of handlers just after it has unlocked that, when another thread may
// have made the list grow. So no block is freed as handlers are added.
// RUN: %cc %s -o %t %runtime_so -Wl,-rpath,%prefix/lib && %t

#include "testing.h"

#include <pthread.h>
#include <secheap.h>

static size_t live_blocks(void) {
  struct secheap_stats stats;
  secheap_get_stats(&stats, sizeof stats);
  return stats.live_blocks;
}

int main(void) {
  const size_t before = live_blocks();
  for (int i = 0; i < 5000; i++)
    REQUIRE(pthread_atfork(NULL, NULL, NULL) == 0);
  REQUIRE(live_blocks() >= before + 5);
}
