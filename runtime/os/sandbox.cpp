#include "os/sandbox.h"

#include "base/atomic.h"
#include "base/bits.h"
#include "os/confine.h"

#include <linux/filter.h>
#include <linux/seccomp.h>

namespace secheap::os {
namespace {

constexpr size_t kMostCalls = 512;
SECHEAP_BULKY Atomic<bool> isFatal[kMostCalls];

bool isFatalAnswer(const sock_filter &step) {
  const uint32_t action = step.k & SECCOMP_RET_ACTION_FULL;
  return BPF_RVAL(step.code) != BPF_K || action == SECCOMP_RET_KILL_PROCESS ||
         action == SECCOMP_RET_KILL_THREAD || action == SECCOMP_RET_TRAP;
}

bool holds(const sock_filter &test, uint32_t value) {
  switch (BPF_OP(test.code)) {
  case BPF_JEQ:
    return value == test.k;
  case BPF_JGT:
    return value > test.k;
  case BPF_JGE:
    return value >= test.k;
  default:
    return (value & test.k) != 0;
  }
}

// Follows the filter for as long as it looks only at the architecture and the call's number, and
// from then on takes every branch. All jumps go forwards.
bool mayBeFatal(const sock_fprog &program, uint32_t number) {
  uint64_t reached[BPF_MAXINSNS / 64] = {1};
  const auto reach = [&](size_t at) { reached[at % BPF_MAXINSNS / 64] |= uint64_t{1} << at % 64; };
  uint32_t value = 0;
  bool isKnown = true;
  for (size_t at = 0; at < program.len; at++) {
    if (!(reached[at / 64] >> at % 64 & 1))
      continue;
    const sock_filter step = program.filter[at];
    if (BPF_CLASS(step.code) == BPF_RET) {
      if (isFatalAnswer(step))
        return true;
    } else if (step.code == (BPF_JMP | BPF_JA)) {
      reach(at + 1 + step.k);
    } else if (BPF_CLASS(step.code) == BPF_JMP) {
      isKnown &= BPF_SRC(step.code) == BPF_K;
      if (!isKnown || holds(step, value))
        reach(at + 1 + step.jt);
      if (!isKnown || !holds(step, value))
        reach(at + 1 + step.jf);
    } else {
      isKnown &= step.code == (BPF_LD | BPF_W | BPF_ABS) && step.k <= offsetof(seccomp_data, arch);
      value = step.k == offsetof(seccomp_data, nr) ? number : kAuditArchitecture;
      reach(at + 1);
    }
  }
  return false;
}

} // namespace

void noteFilter(uintptr_t address) {
  // Libraries probe the kernel with null.
  if (address == 0)
    return;
  const auto program = loadFrom<sock_fprog>(address);
  for (uint32_t number = 0; program.filter && program.len <= BPF_MAXINSNS && number < kMostCalls;
       number++)
    if (mayBeFatal(program, number))
      isFatal[number].store(true);
}

bool maySurvive(std::initializer_list<long> calls) {
  for (const long number : calls)
    if (isFatal[number].load())
      return false;
  return true;
}

} // namespace secheap::os
