// An argument that the request or the flags leave unused may point anywhere, even to a freed block.
// RUN: %cc -w %s -o %t && %t && %preload %t
// RUN: %preload SECHEAP_OPTIONS=heap_or_stack_only=1:explain_faults=1 %t

#include "testing.h"

#include <fcntl.h>
#include <libintl.h>
#include <mqueue.h>
#include <regex.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/klog.h>
#include <sys/prctl.h>
#include <sys/select.h>
#include <sys/shm.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>

static void requests_and_flags(void *freed) {
  fcntl(-1, F_SETFD, freed);
  ioctl(-1, FIOCLEX, freed);
  prctl(PR_GET_DUMPABLE, freed, 0, 0, 0);
  shmctl(-1, IPC_RMID, freed);
  klogctl(-1, freed, 100);
  epoll_ctl(-1, EPOLL_CTL_DEL, -1, freed);
  mq_open("no slash", O_RDONLY, 0, freed);
  REQUIRE(clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &(struct timespec){0}, freed) == 0);
  REQUIRE(select(0, freed, freed, freed, &(struct timeval){0}) == 0);
  REQUIRE(sigaltstack(&(stack_t){freed, SS_DISABLE, 65536}, NULL) == 0);
  REQUIRE(*ngettext("one", freed, 1) == 'o');
}

static void matches(void *freed) {
  regex_t pattern;
  REQUIRE(regcomp(&pattern, "a", REG_NOSUB) == 0 && regexec(&pattern, "a", 9, freed, 0) == 0);
  REQUIRE(regcomp(&pattern, "a", 0) == 0 && regexec(&pattern, "b", 9, freed, 0) == REG_NOMATCH);
}

static void null_declines_a_result(void) {
  REQUIRE(time(NULL) > 0 && gettimeofday(&(struct timeval){0}, NULL) == 0);
  REQUIRE(sigprocmask(SIG_BLOCK, NULL, NULL) == 0 && waitpid(-1, NULL, WNOHANG) == -1);
}

static void wild_pointers_are_the_kernels_to_refuse(void) {
  void *wild = OPAQUE((void *)8);
  REQUIRE(execve("/proc/self/exe", wild, wild) == -1 && errno == EFAULT);
  REQUIRE(sigaltstack(wild, NULL) == -1 && errno == EFAULT);
}

int main(void) {
  char *freed = allocate(64);
  free(OPAQUE(freed));
  requests_and_flags(freed);
  matches(freed);
  null_declines_a_result();
  wild_pointers_are_the_kernels_to_refuse();
}
