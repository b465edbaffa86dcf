#include "os/lock.h"

#include "os/syscall.h"

#include <linux/futex.h>

namespace secheap::os {

SECHEAP_THREAD_LOCAL bool holdsEveryLock;

void Lock::wait() {
  // Most holders leave within a microsecond, which is less than a sleep costs.
  constexpr int kSpins = 100;
  for (int spin = 0; spin < kSpins; spin++) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#else
    asm volatile("isb");
#endif
    if (state.load() == kUnlocked && state.compareAndSwap(kUnlocked, kLocked))
      return;
  }
  while (state.exchange(kContended) != kUnlocked)
    call(SYS_futex, &state.value, FUTEX_WAIT_PRIVATE, kContended, 0);
}

void Lock::wake() { call(SYS_futex, &state.value, FUTEX_WAKE_PRIVATE, 1); }

} // namespace secheap::os
