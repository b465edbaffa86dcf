#include "os/clock.h"

#include "os/module.h"
#include "os/syscall.h"

namespace secheap::os {

void Clock::open() {
#if defined(__x86_64__)
  constexpr SymbolName kName = "__vdso_clock_gettime";
#else
  constexpr SymbolName kName = "__kernel_clock_gettime";
#endif
  read = reinterpret_cast<decltype(read)>(Module::vdso().addressOf(kName));
}

void Clock::stop() {
  read = [](clockid_t, timespec *time) {
    *time = {1'000'000, 0}; // Long after 0, which stands for "never" in its users' records.
    return 0;
  };
}

uint64_t Clock::nanoseconds() const {
  timespec time = {};
  if (!read || read(CLOCK_MONOTONIC, &time) != 0)
    call(SYS_clock_gettime, CLOCK_MONOTONIC, &time);
  return time.tv_sec * uint64_t{1000000000} + time.tv_nsec;
}

} // namespace secheap::os
