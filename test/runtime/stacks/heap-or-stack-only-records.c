// heap_or_stack_only confines buffers of data, and leaves alone the records that libc fills.
// RUN: %cc %s -o %t && %t right
// RUN: %preload SECHEAP_OPTIONS=heap_or_stack_only=1:explain_faults=1 %t right
// RUN: %aborts %preload SECHEAP_OPTIONS=heap_or_stack_only=1 %t wrong 2>&1 | FileCheck %s
// CHECK: ERROR: SecHeap: foreign-write in getcwd

#include "testing.h"

#include <execinfo.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <time.h>

static pthread_mutex_t mutex;
static pthread_attr_t attributes;
static struct sigaction action;
static struct stat status;
static struct timespec now;
static struct tm date = {.tm_hour = 7};
static cpu_set_t processors;
static fd_set readable;
static void *frames[4];
static int ends[2], waiting;
static char state[64], path[4096];

int main(int argc, char **argv) {
  REQUIRE(pthread_mutex_init(&mutex, NULL) == 0 && pthread_attr_init(&attributes) == 0);
  REQUIRE(sigemptyset(&action.sa_mask) == 0 && sigaction(SIGINT, NULL, &action) == 0);
  REQUIRE(stat("/", &status) == 0 && S_ISDIR(status.st_mode));
  REQUIRE(clock_gettime(CLOCK_REALTIME, &now) == 0);
  REQUIRE(strptime("1999", "%Y", &date) && date.tm_year == 99 && date.tm_hour == 7);
  REQUIRE(sched_getaffinity(0, sizeof processors, &processors) == 0);
  REQUIRE(pipe(ends) == 0 && write(ends[1], "ab", 2) == 2);
  REQUIRE(ioctl(ends[0], FIONREAD, &waiting) == 0 && waiting == 2);
  FD_SET(ends[0], &readable);
  REQUIRE(select(ends[0] + 1, &readable, NULL, NULL, NULL) == 1);
  REQUIRE(backtrace(frames, 4) > 0 && initstate(1, state, sizeof state));
  REQUIRE(getcwd(is_wrong(argv) ? path : allocate(sizeof path), sizeof path));
}
