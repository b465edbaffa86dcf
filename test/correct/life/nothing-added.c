// The runtime adds no child, thread or signal handler.
// qemu-user adds a thread of its own.
// UNSUPPORTED: emulator
// RUN: %each_way

#include "../Inputs/correct.h"

#include <signal.h>
#include <sys/stat.h>

int main(void) {
  free_chain(filled_chain(700, 16 * MIB));
  in_child(use_heap);
  REQUIRE(waitpid(-1, NULL, __WALL | WNOHANG) < 0 && errno == ECHILD);
  struct stat tasks;
  REQUIRE(stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink == 3); // ".", ".." and this thread
  for (int number = 1; number < NSIG; number++) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0)
      REQUIRE(action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN);
  }
}
