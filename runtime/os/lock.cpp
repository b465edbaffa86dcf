#include "os/lock.h"

#include "os/futex.h"

namespace secheap::os {

SECHEAP_THREAD_LOCAL bool holdsEveryLock;

void Lock::wait() {
  if (isAlone())
    return;
  // Most holders leave within a microsecond, which is less than a sleep costs.
  constexpr int kSpins = 100;
  for (int spin = 0; spin < kSpins; spin++) {
    relax();
    if (state.load() == kUnlocked && state.compareAndSwap(kUnlocked, kLocked))
      return;
  }
  constexpr unsigned kMillisecondsBetweenLooks = 10; // See unlockBriefly().
  // A thread that took it alone and has since started others has left it behind for good.
  for (uint32_t was; (was = state.exchange(kContended)) != kUnlocked && was != kLockedAlone;)
    waitWhile(state, kContended, Sharing::Threads, kMillisecondsBetweenLooks);
}

void Lock::wake() { os::wake(state, Sharing::Threads); }

} // namespace secheap::os
