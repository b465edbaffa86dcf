// The server stands apart from its client, and the client cannot tell that it is there.
//
// RUN: %cc %s -o %t && %served %t && %served %t reaper
// RUN: %served:stats=1 %t 2>&1 | FileCheck %s
// RUN: %served taskset -c 0 %t
// CHECK: backend: server

#include "Inputs/servers.h"

#include <sys/prctl.h>
#include <sys/wait.h>

static void is_no_child_and_has_no_descriptor(void) {
  errno = 0;
  REQUIRE(waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD);
  for (int descriptor = 3; descriptor < 4096; descriptor++)
    close(descriptor);
  churn(5000);
}

static void sleeps_when_idle(pid_t server) {
  for (int tries = 0;; tries++) {
    const long before = field_of(server, "\nvoluntary_ctxt_switches:");
    usleep(300000);
    if (field_of(server, "\nvoluntary_ctxt_switches:") == before &&
        strstr(read_proc(server, "status"), "(sleeping)"))
      return;
    REQUIRE(tries < 10);
  }
}

static void ignores_signals(pid_t server) {
  REQUIRE(getsid(server) != getsid(0));
  const int signals[] = {SIGINT, SIGQUIT, SIGHUP, SIGTERM, SIGTSTP};
  for (size_t i = 0; i < COUNT_OF(signals); i++)
    REQUIRE(kill(server, signals[i]) == 0);
  churn(5000);
}

// The child's server starts while the child holds the pipe, and a large heap.
static void keeps_nothing_of_a_child(void) {
  char *ballast = memset(allocate((size_t)64 * MIB), 1, (size_t)64 * MIB);
  int ends[2];
  REQUIRE(pipe(ends) == 0);
  const pid_t child = fork();
  if (child == 0) {
    churn(1000);
    close(ends[1]);
    pause();
  }
  close(ends[1]);
  char byte = 0;
  REQUIRE(read(ends[0], &byte, 1) == 0);
  const pid_t server = server_of(child);
  REQUIRE(server != 0 && field_of(server, "VmRSS:") < 16L * KIB);
  REQUIRE(field_of(server, "\nSeccomp:") == 2);
  kill(child, SIGKILL);
  require_end_of(server);
  REQUIRE(waitpid(child, NULL, 0) == child);
  free(ballast);
}

int main(int argc, char **argv) {
  if (argc == 2) {
    // Such a program adopts orphans, from before its server starts.
    REQUIRE(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0);
    execl(argv[0], argv[0], "reaper", "again", NULL);
  }
  const pid_t server = server_of(getpid());
  REQUIRE(server != 0);
  is_no_child_and_has_no_descriptor();
  if (argc == 3)
    return 0;
  sleeps_when_idle(server);
  ignores_signals(server);
  keeps_nothing_of_a_child();
}
