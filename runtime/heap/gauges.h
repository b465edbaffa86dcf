// The counts that the heap's slow paths keep. They stand together so that `secheap stats` can read
// them from outside the process. None orders anything.
#pragma once

#include "base/atomic.h"

namespace secheap::heap {

struct Gauges {
  Atomic<size_t> mappedBytes;
  Atomic<size_t> idleRunBytes;
  Atomic<size_t> cachedLargeBytes;
  Atomic<size_t> markers;
  Atomic<size_t> fences; // It changes only under the lock of guards.cpp.
  Atomic<size_t> inheritedFences;
  Atomic<size_t> missingGuards; // Thinned out, or refused by the kernel.
};
extern SECHEAP_HIDDEN Gauges gauges;

} // namespace secheap::heap
