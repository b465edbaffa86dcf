// Checked calls work in a handler that interrupts the heap.
// RUN: %each_way

#include "../Inputs/correct.h"

#include <signal.h>
#include <sys/time.h>

static char *small, *large;
static volatile sig_atomic_t interruptions;

static void copy_between_blocks(int signal_number) {
  memset(small, 'h', OPAQUE((size_t)30));
  strcpy(memcpy(large + MIB - 32, small, OPAQUE((size_t)32)), small);
  REQUIRE(strlen(large + MIB - 32) == 30);
  interruptions++;
}

int main(void) {
  small = filled(32, 0);
  large = allocate(MIB);
  signal(SIGALRM, copy_between_blocks);
  const struct itimerval often = {{0, 150}, {0, 150}};
  REQUIRE(setitimer(ITIMER_REAL, &often, NULL) == 0);
  while (interruptions < 1000)
    FOR_EACH_SIZE(size) { free(OPAQUE((char *)realloc(allocate(size), size * 2))); }
}
