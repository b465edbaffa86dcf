// Whether malloc and free may take their fast paths. A gate is an operand of a comparison that
// those paths make anyway, so the defences that must see every call cost nothing while they are
// off.
#pragma once

#include "heap/heap.h"

namespace secheap::bind {

// Sizes below these have a class that a queue may serve. Both are 0 while the gate is shut.
struct SizeGate {
  Atomic<size_t> fine;
  Atomic<size_t> coarse;

  SECHEAP_INLINE bool admits(size_t size, size_t &sizeClass) const {
    if (SECHEAP_LIKELY(size < fine.load())) {
      sizeClass = heap::detail::kFine[size];
      asm("" : "+r"(sizeClass)); // Or the two lookups would become one, with a variable shift.
      return true;
    }
    if (size >= coarse.load())
      return false;
    sizeClass = heap::detail::kCoarse[size];
    return true;
  }
};

struct Gate {
  SizeGate allocation;
  Atomic<map::State> leastFreed; // Beyond every state while the gate is shut.

  void set(heap::FastPaths paths) {
    const bool open = paths != heap::FastPaths::None;
    allocation.fine.store(open ? heap::detail::kFineLimit : 0);
    allocation.coarse.store(open ? heap::kLargeSize : 0);
    leastFreed.store(paths == heap::FastPaths::All ? map::kLeastLive : INT32_MAX);
  }
};

} // namespace secheap::bind
