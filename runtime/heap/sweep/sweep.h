// sweep=1: a freed block is held until a scan of all memory finds no pointer into it. The states of
// the slots are the only record of what is held.
#pragma once

#include "heap/slab.h"

namespace secheap::heap {

// Sets aside the memory for sweeps, which are needed most when there is no other.
void startSweeps();

// Takes a slot whose state is kHeld, and sweeps if enough is held by now. The caller holds no lock.
void holdForSweep(const map::Slot &slot, bool isWiped);

// The last step of a free.
SECHEAP_INLINE void retire(const map::Slot &slot, bool isWiped) {
  if (settings->sweeps)
    holdForSweep(slot, isWiped);
  else
    makeFree(slot);
}

void sweepNow();

struct SweepCounts {
  size_t sweeps;
  size_t failed;
  size_t heldBytes;
  uint64_t pausedNanoseconds;
  uint64_t longestPause;
};
SweepCounts sweepCounts();

// It comes before all other locks of the heap.
void visitSweepLock(os::LockVisitor visit);

} // namespace secheap::heap
