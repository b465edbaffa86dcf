#include "os/confine.h"

#include "base/bits.h"
#include "os/memory.h"
#include "os/segments.h"
#include "os/syscall.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>

extern "C" void *__libc_stack_end;

namespace secheap::os {
namespace {

// One sealed mapping makes the kernel refuse the whole range.
void unmapAround(uintptr_t start, uintptr_t end) { // NOLINT(misc-no-recursion)
  if (start >= end || unmap(start, end - start) || end - start == pageSize())
    return;
  const uintptr_t middle = alignDown(start + (end - start) / 2, pageSize());
  unmapAround(start, middle);
  unmapAround(middle, end);
}

} // namespace

long detach() {
  call(SYS_setsid);
  call(SYS_chdir, "/");
  return min(call(SYS_prctl, PR_SET_DUMPABLE, 0), call(SYS_prctl, PR_SET_NO_NEW_PRIVS, 1));
}

void keepOnly(Range *kept, size_t count) {
  const uintptr_t top = ceilPowerOfTwo(addressOf(__libc_stack_end)) - pageSize();
  kept[count - 1] = Segments::own().extent();
  uintptr_t from = 0;
  for (; count != 0; count--) {
    Range *lowest = kept;
    for (size_t index = 1; index < count; index++)
      lowest = kept[index].low < lowest->low ? &kept[index] : lowest;
    unmapAround(from, lowest->low);
    from = alignUp(lowest->high, pageSize());
    *lowest = kept[count - 1];
  }
  unmapAround(from, top);
}

long allowOnly(const long *calls, size_t count) {
  constexpr size_t kMostCalls = 16;
  SECHEAP_ASSERT(count <= kMostCalls);
  constexpr uint16_t kLoad = BPF_LD | BPF_W | BPF_ABS;
  constexpr uint16_t kIfEqual = BPF_JMP | BPF_JEQ | BPF_K;
  sock_filter steps[kMostCalls + 5];
  uint16_t length = 0;
  steps[length++] = {kLoad, 0, 0, offsetof(seccomp_data, arch)};
  steps[length++] = {kIfEqual, 0, static_cast<uint8_t>(count + 1), kAuditArchitecture};
  steps[length++] = {kLoad, 0, 0, offsetof(seccomp_data, nr)};
  for (size_t index = 0; index < count; index++)
    steps[length++] = {kIfEqual, static_cast<uint8_t>(count - index), 0,
                       static_cast<uint32_t>(calls[index])};
  steps[length++] = {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_KILL_PROCESS};
  steps[length++] = {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW};
  const sock_fprog filter = {length, steps};
  // A positive result is a thread that could not take the filter.
  const long result =
      call(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &filter);
  return result > 0 ? -ESRCH : result;
}

} // namespace secheap::os
