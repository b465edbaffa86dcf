// Monotonic time, without libc's clock_gettime: its interposers are known to allocate.
#pragma once

#include "base/compiler.h"

#include <time.h>

namespace secheap::os {

class Clock {
public:
  // Finds the kernel's function that tells the time without a system call.
  void open();
  // From now on it always tells the same time.
  void stop();
  uint64_t nanoseconds() const;

private:
  int (*read)(clockid_t, timespec *) = nullptr;
};

} // namespace secheap::os
