// A program that has forbidden itself nearly every system call can still record its arrays.
//
// RUN: %cc_calls -O2 %s -o %t && %t

#include "testing.h"

#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

__attribute__((noinline)) static void descend(int depth) {
  char array[1000];
  OPAQUE(array);
  if (depth != 0)
    descend(depth - 1);
  OPAQUE(array);
}

int main(void) {
  // It fails under a filter that is already in force, as in many containers.
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT);
  descend(1000);
  syscall(SYS_exit, 0);
}
