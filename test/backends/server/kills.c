// Either side is killed at a random moment, a thousand times. Both always end.
//
// RUN: %cc %s -o %t && %served PATH=/nonexistent %t 2>/dev/null

#include "Inputs/servers.h"

#include <pthread.h>
#include <sys/prctl.h>
#include <sys/wait.h>

static void *work(void *unused) {
  for (;;)
    churn(1000);
  return unused;
}

int main(void) {
  // Every server becomes a child of this process, so none can be left over unseen.
  REQUIRE(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0);
  unsigned state = 1;
  for (int round = 0; round < 1000; round++) {
    const pid_t client = fork();
    if (client == 0) {
      pthread_t thread;
      REQUIRE(round % 4 < 2 || pthread_create(&thread, NULL, work, NULL) == 0);
      work(NULL);
    }
    usleep(rand_r(&state) % 3000);
    pid_t victim = round % 2 == 0 ? client : 0;
    while (victim == 0)
      victim = server_of(client);
    REQUIRE(kill(victim, SIGKILL) == 0);
    int status = 0;
    REQUIRE(waitpid(client, &status, 0) == client);
    REQUIRE(WTERMSIG(status) == (victim == client ? SIGKILL : SIGABRT));
    while (waitpid(-1, NULL, __WALL) > 0)
      ;
  }
}
