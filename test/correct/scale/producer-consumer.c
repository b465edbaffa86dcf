// Memory stays flat when one thread only allocates and another only frees.
// RUN: %each_way

#include "../Inputs/correct.h"

#include <sys/socket.h>

static int ends[2];

static void *consume(void *unused) {
  for (void *batch; read(ends[0], (void *)&batch, sizeof batch) > 0;) {
    free_chain(batch);
    REQUIRE(write(ends[0], "", 1) == 1);
  }
  return NULL;
}

int main(void) {
  REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  pthread_t consumer = start_thread(consume, NULL);
  unsigned seed = 1;
  for (int i = 0; i < 300; i++) {
    void *batch = filled_chain(64 + random_below(&seed, 3000), MIB);
    REQUIRE(write(ends[1], (void *)&batch, sizeof batch) == sizeof batch);
    char receipt;
    REQUIRE(i < 4 || read(ends[1], &receipt, 1) == 1);
    REQUIRE_RESIDENT_MIB(64);
  }
  REQUIRE(shutdown(ends[1], SHUT_WR) == 0);
  join_thread(consumer);
}
