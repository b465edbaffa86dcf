// Stands in for os/syscall.cpp. It goes through libc, where ThreadSanitizer can see it, counts what
// is mapped, and makes calls fail on request.
#pragma once

#include <atomic>
#include <cstddef>

namespace secheap::test {

struct Kernel {
  // Of the calls with this number, those from the `firstFailing`th to the `lastFailing`th fail.
  long failingCall = -1;
  size_t firstFailing = 0;
  size_t lastFailing = 0;

  std::atomic<size_t> callsSeen{0};
  std::atomic<size_t> failures{0};
  std::atomic<ptrdiff_t> mappedBytes{0};
};

extern Kernel kernel;

} // namespace secheap::test
