// sweep=1: a freed block is held until a scan of all memory finds no pointer into it. The states of
// the slots are the only record of what is held.
#pragma once

#include "heap/heap.h"

namespace secheap::defences {

// Sets aside the memory for sweeps, which are needed most when there is no other. False after a
// warning that there can be none.
bool startSweeps();

SECHEAP_INLINE bool isSweeping() { return heap::settings->demands.holdsAddresses; }

// Takes a claimed slot, and sweeps if enough is held by now. A slot of a slab must have been wiped.
// The caller holds no lock.
void holdForSweep(map::SlotTable &table, Atomic<map::State> &record);

// The last step of a free.
SECHEAP_INLINE void sweepOrMakeFree(const map::Slot &slot) {
  if (isSweeping())
    holdForSweep(*slot.table, *slot.record);
  else
    heap::makeFree(slot);
}

void sweepNow();

// For whatever releases held slots by itself, which a sweep that is under way may have listed.
void runBetweenSweeps(void (*run)(uintptr_t), uintptr_t argument = 0);

struct SweepCounts {
  size_t sweeps;
  size_t failed;
  size_t heldBytes;
  uint64_t pausedNanoseconds;
  uint64_t longestPause;
};
SweepCounts sweepCounts();

// The same without heldBytes, which is counted on demand. `secheap stats` reads it from outside.
extern SECHEAP_HIDDEN SweepCounts sweepTotals;

// It comes before all locks of the heap.
void visitSweepLock(os::LockVisitor visit);

} // namespace secheap::defences
