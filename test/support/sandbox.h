// Seccomp filters, as a sandbox or an older kernel would have them. qemu-user has none.
#pragma once

#include "testing.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/syscall.h>

// For filters of a test's own: these load the call's number, and the low half of an argument.
#define LOAD_CALL BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr))
#define LOAD_ARGUMENT(index)                                                                       \
  BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[index]))

static inline void install_filter(struct sock_filter *steps, size_t count) {
  const struct sock_fprog filter = {(unsigned short)count, steps};
  REQUIRE(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  REQUIRE(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
}

// The listed calls get one answer, such as SECCOMP_RET_TRAP, and all others another.
static inline void answer_calls(const unsigned *calls, size_t count, unsigned listed,
                                unsigned others) {
  struct sock_filter steps[64] = {LOAD_CALL};
  REQUIRE(count + 3 <= COUNT_OF(steps));
  for (size_t i = 0; i < count; i++)
    steps[1 + i] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ, calls[i], count - i, 0);
  steps[count + 1] = (struct sock_filter)BPF_STMT(BPF_RET, others);
  steps[count + 2] = (struct sock_filter)BPF_STMT(BPF_RET, listed);
  install_filter(steps, count + 3);
}

static inline void answer_call(unsigned call, unsigned answer) {
  answer_calls(&call, 1, answer, SECCOMP_RET_ALLOW);
}

static inline void forbid(unsigned call) { answer_call(call, SECCOMP_RET_ERRNO | EPERM); }

// Any other call ends the process.
static inline void allow_only(const unsigned *calls, size_t count) {
  answer_calls(calls, count, SECCOMP_RET_ALLOW, SECCOMP_RET_KILL_PROCESS);
}
