// Signals, without libc's wrappers.
#pragma once

#include "os/syscall.h"

#include <signal.h>

namespace secheap::os {

// glibc keeps these two for itself, so no program uses them, and it lets none block them.
inline constexpr int kCancelSignal = 32;
inline constexpr int kSetIdSignal = 33; // It installs this one's handler with the first thread.

constexpr uint64_t bitOf(int signal) { return uint64_t{1} << (signal - 1); }

// As the kernel has it.
struct SignalAction {
  using Handler = void (*)(int, siginfo_t *, void *);

  Handler handler;
  uint64_t flags;
  void *restorer;
  uint64_t mask;

  static SignalAction of(int signal) {
    SignalAction action = {};
    call(SYS_rt_sigaction, signal, 0, &action, sizeof action.mask);
    return action;
  }
  bool install(int signal) const {
    return !failed(call(SYS_rt_sigaction, signal, this, 0, sizeof mask));
  }

  // For a handler of ours in place of one of glibc's. It runs with every signal blocked.
  SignalAction with(Handler other) const {
    return {other, flags | SA_RESTART | SA_ONSTACK, restorer, UINT64_MAX};
  }
};

// Keeps the program's signal handlers from running in this thread.
class BlockedSignals {
public:
  explicit BlockedSignals(uint64_t signals = UINT64_MAX) {
    call(SYS_rt_sigprocmask, SIG_BLOCK, &signals, &before, sizeof signals);
  }
  ~BlockedSignals() { call(SYS_rt_sigprocmask, SIG_SETMASK, &before, 0, sizeof before); }
  BlockedSignals(const BlockedSignals &) = delete;
  BlockedSignals &operator=(const BlockedSignals &) = delete;

private:
  uint64_t before = 0;
};

} // namespace secheap::os
