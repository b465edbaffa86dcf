// A child starts a server when it first allocates, and that server ends at exec.
//
// RUN: %cc %s -o %t && rm -rf %t.empty && mkdir %t.empty && %served %t %t.empty

#include "Inputs/servers.h"
#include "bare_fork.h"

#include <sys/wait.h>

static void await_stop(pid_t child) {
  int status = 0;
  REQUIRE(waitpid(child, &status, WUNTRACED) == child && WIFSTOPPED(status));
}

static void live_and_exec(pid_t (*make_child)(void), const char *root) {
  char *inherited[] = {allocate(10), allocate(20), allocate(300000), allocate(400000)};
  const pid_t child = make_child();
  if (child == 0) {
    REQUIRE(!root || chroot(root) == 0);
    free(inherited[0]);
    free(inherited[2]);
    raise(SIGSTOP);
    churn(3000);
    free(inherited[1]);
    free(inherited[3]);
    churn(3000);
    raise(SIGSTOP);
    char *const arguments[] = {"sleep", "100", NULL};
    execve("/bin/sleep", arguments, arguments + 2);
    _exit(0);
  }
  await_stop(child);
  REQUIRE(server_of(child) == 0);
  kill(child, SIGCONT);
  await_stop(child);
  const pid_t server = server_of(child);
  REQUIRE(server != 0 && server != server_of(getpid()));
  kill(child, SIGCONT);
  require_end_of(server);
  REQUIRE(root || is_running(child));
  kill(child, SIGKILL);
  REQUIRE(waitpid(child, NULL, 0) == child);
}

int main(int argc, char **argv) {
  live_and_exec(fork, NULL);
  live_and_exec(_Fork, NULL);
  if (geteuid() == 0)
    live_and_exec(fork, argv[1]); // There is no /proc there.
}
