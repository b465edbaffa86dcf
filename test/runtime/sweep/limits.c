// A sweep near the end of a timed wait does not start its time anew: each wait is over before a
// sleep of nearly twice the length.
//
// REQUIRES: x86_64
// RUN: %cc %s -o %t && %preload SECHEAP_OPTIONS=sweep=1:stats=1 %t 2>&1 | FileCheck %s
// CHECK: sweeps: 1 done

#include "Inputs/sweeping.h"

#include <signal.h>
#include <sys/epoll.h>
#include <sys/socket.h>

enum { SECONDS = 2 };

static int timed_socket(int option) {
  int ends[2];
  REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  const struct timeval limit = {SECONDS, 0};
  REQUIRE(setsockopt(ends[0], SOL_SOCKET, option, &limit, sizeof limit) == 0);
  return ends[0];
}

static void in_epoll(void) {
  REQUIRE(epoll_wait(epoll_create1(0), &(struct epoll_event){0}, 1, SECONDS * 1000) == 0);
}

static void in_sigwait(void) {
  sigset_t none;
  sigemptyset(&none);
  REQUIRE(sigtimedwait(&none, NULL, &(struct timespec){SECONDS, 0}) < 0 && errno == EAGAIN);
}

static void in_read(void) {
  REQUIRE(read(timed_socket(SO_RCVTIMEO), &(char){0}, 1) < 0 && errno == EAGAIN);
}

static void in_send(void) {
  static const char text[4096];
  const int socket = timed_socket(SO_SNDTIMEO);
  while (send(socket, text, sizeof text, MSG_DONTWAIT) > 0) {
  }
  REQUIRE(send(socket, text, sizeof text, 0) < 0 && errno == EAGAIN);
}

int main(void) {
  Job *const jobs[] = {in_epoll, in_sigwait, in_read, in_send};
  start_jobs(jobs, COUNT_OF(jobs));
  usleep(SECONDS * 900000);
  malloc_trim(0);
  usleep(SECONDS * 900000);
  REQUIRE(__atomic_load_n(&jobs_left, __ATOMIC_ACQUIRE) == 0);
}
