// A futex lock. All zeroes is an unlocked one.
//
// A process's only thread never waits for one, as it never does for glibc's heap. If it finds one
// taken, a signal has interrupted it there, and the handler may have left by exit or siglongjmp.
#pragma once

#include "base/atomic.h"
#include "os/threads.h"

namespace secheap::os {

// True in the thread that holds every lock for a fork. Other fork handlers may allocate then.
extern SECHEAP_HIDDEN SECHEAP_THREAD_LOCAL bool holdsEveryLock;

class Lock {
public:
  SECHEAP_INLINE bool tryLock() {
    if (!isAlone())
      return state.compareAndSwap(kUnlocked, kLocked) || holdsEveryLock;
    // No thread is ever started under a lock, so a lone one needs no atomic step.
    const bool isFree = state.load() == kUnlocked;
    state.store(kLockedAlone);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return isFree;
  }
  SECHEAP_INLINE void lock() {
    if (SECHEAP_UNLIKELY(!tryLock()))
      wait();
  }
  SECHEAP_INLINE void unlock() {
    if (isAlone())
      state.release(kUnlocked);
    else if (!holdsEveryLock && SECHEAP_UNLIKELY(state.exchange(kUnlocked) == kContended))
      wake();
  }

  // For a step of a few instructions among threads, which an atomic unlock would make much longer.
  // This one may miss a waiter that has only just come, so waiters look again now and then.
  SECHEAP_INLINE bool tryLockBriefly() { return state.compareAndSwap(kUnlocked, kLocked); }
  SECHEAP_INLINE void unlockBriefly() {
    SECHEAP_LIKELY(state.load() == kLocked) ? state.release(kUnlocked) : unlock();
  }

  bool isTaken() const { return state.load() != kUnlocked; }

  // Whether what the lock protects may have been left half changed. The caller does not hold it.
  bool wasInterrupted() const { return state.load() == kLockedAlone; }

private:
  // The first three are glibc's values, because the shadow heap takes its arenas' locks as these.
  enum : uint32_t { kUnlocked, kLocked, kContended, kLockedAlone };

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
struct LockVisitor {
  bool isLocking;

  void operator()(Lock &lock) const { isLocking ? lock.lock() : lock.unlock(); }
};
inline constexpr LockVisitor kLockEach = {true};
inline constexpr LockVisitor kUnlockEach = {false};

} // namespace secheap::os
