// A futex lock. All zeroes is an unlocked one.
#pragma once

#include "base/atomic.h"

#include <sys/single_threaded.h>

namespace secheap::os {

// True in the thread that holds every lock for a fork. Other fork handlers may allocate then.
extern SECHEAP_HIDDEN SECHEAP_THREAD_LOCAL bool holdsEveryLock;

class Lock {
public:
  SECHEAP_INLINE bool tryLock() {
    if (holdsEveryLock)
      return true;
    // No thread is ever started under a lock, so a lone one needs no atomic step.
    if (!__libc_single_threaded || state.load() != kUnlocked)
      return state.compareAndSwap(kUnlocked, kLocked);
    state.store(kLocked);
    return true;
  }
  SECHEAP_INLINE void lock() {
    if (SECHEAP_UNLIKELY(!tryLock()))
      wait();
  }
  SECHEAP_INLINE void unlock() {
    if (holdsEveryLock)
      return;
    if (__libc_single_threaded)
      state.release(kUnlocked);
    else if (SECHEAP_UNLIKELY(state.exchange(kUnlocked) == kContended))
      wake();
  }

private:
  enum : uint32_t { kUnlocked, kLocked, kContended };

  void wait();
  void wake();

  // Taking the lock acquires, and leaving it releases, all that it protects.
  Atomic<uint32_t> state = {};
};

class Locked {
public:
  SECHEAP_INLINE explicit Locked(Lock &wanted) : lock(wanted) { lock.lock(); }
  SECHEAP_INLINE ~Locked() { lock.unlock(); }
  Locked(const Locked &) = delete;
  Locked &operator=(const Locked &) = delete;

private:
  Lock &lock;
};

// Each module shows its locks to the fork handlers through one of these, outermost first.
using LockVisitor = void (*)(Lock &);

} // namespace secheap::os
