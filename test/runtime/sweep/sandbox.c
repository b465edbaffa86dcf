// A sweep makes no call that the program's own filter kills for, and goes on under one that allows
// it.
//
// RUN: %cc %s -o %t
// DEFINE: %{run} = %preload SECHEAP_OPTIONS=sweep=1:stats=1 %t
// RUN: %{run} prctl read 2>&1 | FileCheck %s --check-prefix=HELD
// RUN: %{run} seccomp read 2>&1 | FileCheck %s --check-prefix=HELD
// RUN: %{run} seccomp ioctl 2>&1 | FileCheck %s --check-prefix=SWEPT
// RUN: %{run} prctl clone 2>&1 | FileCheck %s --check-prefix=SWEPT
// HELD: sweeps: 0 done, {{[1-9][0-9]*}} failed
// SWEPT: sweeps: {{[1-9][0-9]*}} done, 0 failed

#include "sandbox.h"

int main(int argc, char **argv) {
  const char kind = argv[2][0];
  const unsigned other = kind == 'i' ? SYS_ioctl : SYS_clone;
  struct sock_filter steps[] = {
      LOAD_CALL,
      BPF_JUMP(BPF_JMP | BPF_JEQ, kind == 'r' ? SYS_process_vm_readv : other, 0, 3),
      LOAD_ARGUMENT(0),
      BPF_JUMP(BPF_JMP | BPF_JEQ, UINT32_MAX, 1, 0),
      BPF_STMT(BPF_RET, SECCOMP_RET_KILL_PROCESS),
      BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
  const struct sock_fprog filter = {COUNT_OF(steps), steps};
  REQUIRE(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  REQUIRE(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, NULL) < 0 && errno == EFAULT);
  REQUIRE((argv[1][0] == 'p' ? prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter)
                             : syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &filter)) == 0);
  memset(allocate((size_t)80 * MIB), 1, (size_t)80 * MIB); // Enough for a snapshot.
  for (int round = 0; round < 100000; round++)
    free(allocate(1000));
}
