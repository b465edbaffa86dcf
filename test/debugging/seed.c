// With a seed every address repeats, in children too, whatever the kernel and the clock do.
// UNSUPPORTED: emulator
// RUN: %cc %s -o %t
// RUN: %preload SECHEAP_OPTIONS=seed=1 %t 0 > %t.first 2> %t.warning
// RUN: FileCheck %s < %t.warning
// RUN: %preload SECHEAP_OPTIONS=seed=1 %t 0 | cmp - %t.first
// RUN: %preload SECHEAP_OPTIONS=seed=1 %t 300000 | cmp - %t.first
// RUN: %preload SECHEAP_OPTIONS=seed=2 %t 0 > %t.other && not cmp %t.first %t.other
// RUN: %preload SECHEAP_OPTIONS=seed=1:profile=strict %t 0 > %t.first
// RUN: %preload SECHEAP_OPTIONS=seed=1:profile=strict %t 0 | cmp - %t.first
// CHECK: WARNING: SecHeap: seed is set
// CHECK-NOT: WARNING

// RUN: %preload SECHEAP_OPTIONS=seed=0 %t 0 > %t.first 2> %t.warning && count 0 < %t.warning
// RUN: %preload SECHEAP_OPTIONS=seed=0 %t 0 > %t.other && not cmp %t.first %t.other
// RUN: %preload SECHEAP_OPTIONS=seed=1:sweep=1 %t 0 2>&1 | grep 'repeat only with'

#include "testing.h"

#include <sys/syscall.h>
#include <sys/wait.h>

static void print_addresses(size_t pause) {
  static char *blocks[3000];
  for (size_t phase = 0; phase < 4; phase++) {
    uint64_t digest = 0;
    for (size_t index = 0; index < COUNT_OF(blocks); index++) {
      const size_t size = index % 100 == 0 ? 200 * KIB + index * 100 : index * (phase + 1);
      blocks[index] = realloc(allocate(size), size + size / 2 + 1);
      digest = digest * 31 + (uintptr_t)blocks[index];
    }
    for (size_t index = 0; index < COUNT_OF(blocks); index++)
      free(blocks[index]);
    dprintf(STDOUT_FILENO, "%llx\n", (unsigned long long)digest);
    usleep(pause); // Idle memory would be given back meanwhile.
  }
}

static void run_in(pid_t child) {
  if (child == 0) {
    print_addresses(0);
    _exit(0);
  }
  int status;
  REQUIRE(waitpid(child, &status, 0) == child && status == 0);
}

int main(int argc, char **argv) {
  print_addresses(to_size(argv[1]));
  run_in(fork());
  run_in((pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0)); // No fork handler runs.
}
