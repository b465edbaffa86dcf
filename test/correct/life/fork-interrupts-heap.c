// With one thread, glibc lets a signal handler fork even if it has interrupted malloc.
// RUN: %each_way

#include "../Inputs/correct.h"

#include <signal.h>
#include <sys/time.h>

static volatile sig_atomic_t forks;

static void do_nothing(void) {}

static void fork_now(int signal_number) {
  in_child(do_nothing);
  forks++;
}

int main(void) {
  signal(SIGALRM, fork_now);
  for (int round = 0; round < 100; round++) {
    REQUIRE(setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 300}}, NULL) == 0);
    while (forks == round)
      FOR_EACH_SIZE(size) { free(allocate(size)); }
  }
}
