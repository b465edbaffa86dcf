// A signal handler that interrupts the heap may allocate, and leave by siglongjmp. POSIX forbids
// both, but glibc takes no lock in a program with one thread, so programs do it. A trap on madvise
// brings the signal in the middle of the heap's work, with its locks held.
// qemu-user has no seccomp.
// UNSUPPORTED: emulator
// RUN: %cc -O1 %s -o %t && %preload %t
// RUN: %preload SECHEAP_OPTIONS=profile=strict %t

#include "../Inputs/correct.h"
#include "sandbox.h"

#include <setjmp.h>
#include <signal.h>

static sigjmp_buf top;
static volatile sig_atomic_t is_armed, interruptions;

static void allocate_and_leave(int signal) {
  if (!is_armed)
    return;
  is_armed = 0;
  interruptions++;
  free_chain(filled_chain(200, 64 * KIB));
  siglongjmp(top, 1);
}

static void trap_madvise(void) {
  const struct sigaction action = {.sa_handler = allocate_and_leave, .sa_flags = SA_NODEFER};
  REQUIRE(sigaction(SIGSYS, &action, NULL) == 0);
  answer_call(SYS_madvise, SECCOMP_RET_TRAP);
}

// A thread that returned would call madvise with its signals blocked.
static void *use_heap_and_end(void *unused) {
  use_heap();
  _exit(0);
}

int main(void) {
  alarm(60); // Ends a deadlock.
  trap_madvise();
  sigsetjmp(top, 1);
  while (interruptions < 5) {
    is_armed = 1;
    filled_chain(200, MIB);
  }
  free_chain(filled_chain(200, 4 * MIB));
  join_thread(start_thread(use_heap_and_end, NULL));
}
