// Where a helper may trace the process, a sweep wakes no thread early.
//
// RUN: %cc %s -o %t && %preload SECHEAP_OPTIONS=sweep=1 %t

#include "testing.h"

#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <sys/epoll.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

static int ends[2];

static bool may_trace(void) {
  const pid_t child = fork();
  if (child == 0)
    _exit(ptrace(PTRACE_SEIZE, getppid(), 0, 0) != 0);
  int status = 0;
  return waitpid(child, &status, 0) == child && status == 0;
}

static void *sleep_out(void *unused) {
  REQUIRE(usleep(300000) == 0);
  REQUIRE(poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, 100000) == 1);
  return unused;
}

static void *await_event(void *unused) {
#if defined(__x86_64__)
  const int events = epoll_create1(0);
  struct epoll_event event = {EPOLLIN};
  REQUIRE(epoll_ctl(events, EPOLL_CTL_ADD, ends[0], &event) == 0);
  REQUIRE(epoll_wait(events, &event, 1, -1) == 1);
#endif
  return unused;
}

int main(void) {
  if (!may_trace())
    return 0;
  pthread_t threads[2];
  REQUIRE(pipe(ends) == 0 && pthread_create(&threads[0], NULL, sleep_out, NULL) == 0 &&
          pthread_create(&threads[1], NULL, await_event, NULL) == 0);
  for (int round = 0; round < 100; round++) {
    malloc_trim(0); // It sweeps first.
    usleep(5000);
  }
  REQUIRE(write(ends[1], "", 1) == 1);
  pthread_join(threads[0], NULL);
  pthread_join(threads[1], NULL);
}
