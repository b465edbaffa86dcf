// Keeps the program's signal handlers from running in this thread.
#pragma once

#include "os/syscall.h"

#include <signal.h>

namespace secheap::os {

class BlockedSignals {
public:
  BlockedSignals() {
    const uint64_t all = UINT64_MAX;
    call(SYS_rt_sigprocmask, SIG_SETMASK, &all, &before, sizeof all);
  }
  ~BlockedSignals() { call(SYS_rt_sigprocmask, SIG_SETMASK, &before, 0, sizeof before); }
  BlockedSignals(const BlockedSignals &) = delete;
  BlockedSignals &operator=(const BlockedSignals &) = delete;

private:
  uint64_t before = 0;
};

} // namespace secheap::os
