// A sweep ends no wait early, and puts none off for ever, whether or not it may trace the process.
//
// RUN: %cc %s -o %t && %preload SECHEAP_OPTIONS=sweep=1:stats=1 %t 2>&1 | FileCheck %s
// RUN: %preload SECHEAP_OPTIONS=sweep=1 %t untraceable
// CHECK: sweeps: {{[1-9][0-9]*}} done

#include "Inputs/sweeping.h"
#include "sandbox.h"

#include <linux/aio_abi.h>
#include <linux/io_uring.h>
#include <poll.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/sem.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>

enum { MILLISECONDS = 200 };
static const struct timespec limit = {0, MILLISECONDS * 1000000L};

static long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

// A socket's limit is counted in the kernel's ticks.
#define WAITS(name, condition)                                                                     \
  static void name(void) {                                                                         \
    const long start = now();                                                                      \
    REQUIRE(condition);                                                                            \
    REQUIRE(now() - start >= MILLISECONDS - 20);                                                   \
  }

static struct epoll_event event;
static sigset_t signals;
static int semaphores;
static int ends[2];

// A kernel or a container may lack these two.
static bool wait_for_ring(void) {
#ifndef IORING_FEAT_EXT_ARG
  return nanosleep(&limit, NULL) == 0;
#else
  struct io_uring_params features = {0};
  const long ring = syscall(SYS_io_uring_setup, 1, &features);
  if (ring < 0 || !(features.features & IORING_FEAT_EXT_ARG))
    return nanosleep(&limit, NULL) == 0;
  const struct io_uring_getevents_arg wait = {.ts = (uintptr_t)&limit};
  return syscall(SYS_io_uring_enter, ring, 0, 1, IORING_ENTER_GETEVENTS | IORING_ENTER_EXT_ARG,
                 &wait, sizeof wait) < 0 &&
         errno == ETIME;
#endif
}

static bool wait_for_aio(void) {
  aio_context_t context = 0;
  if (syscall(SYS_io_setup, 1, &context) != 0)
    return nanosleep(&limit, NULL) == 0;
  return syscall(SYS_io_pgetevents, context, 1, 1, &(struct io_event){0}, &limit, NULL) == 0;
}

WAITS(in_sleep, nanosleep(&limit, NULL) == 0)
WAITS(in_poll, poll(NULL, 0, MILLISECONDS) == 0)
WAITS(in_select, pselect(0, NULL, NULL, NULL, &limit, NULL) == 0)
WAITS(in_epoll, epoll_wait(epoll_create1(0), &event, 1, MILLISECONDS) == 0)
WAITS(in_sigwait, sigtimedwait(&signals, NULL, &limit) < 0 && errno == EAGAIN)
WAITS(in_semop,
      semtimedop(semaphores, &(struct sembuf){0, -1, 0}, 1, &limit) < 0 && errno == EAGAIN)
WAITS(in_socket, read(ends[0], &event, 1) < 0 && errno == EAGAIN)
WAITS(in_ring, wait_for_ring())
WAITS(in_aio, wait_for_aio())

int main(int argc, char **argv) {
  if (argc == 2)
    forbid(SYS_ptrace);
  sigaddset(&signals, SIGUSR1);
  REQUIRE((semaphores = semget(IPC_PRIVATE, 1, 0600)) >= 0);
  REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  const struct timeval patience = {0, MILLISECONDS * 1000L};
  REQUIRE(setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) == 0);
  Job *const jobs[] = {in_sleep, in_poll,   in_select, in_epoll, in_sigwait,
                       in_semop, in_socket, in_ring,   in_aio};
#if defined(__x86_64__)
  sweep_beside(jobs, COUNT_OF(jobs));
#else
  sweep_beside(jobs, 3);
#endif
  REQUIRE(semctl(semaphores, 0, IPC_RMID) == 0);
}
