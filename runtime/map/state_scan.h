// Looks at the states of 64 slots at once.
#pragma once

#include "base/lanes.h"
#include "map/slot_table.h"

namespace secheap::map {

inline constexpr size_t kScanWidth = 64;

// Frees race with these plain loads. Each state is read whole, and one that is missed is found by a
// later scan.
#ifdef SECHEAP_THREAD_SANITIZER // Inlined, they would be instrumented with their callers.
#define SECHEAP_RACY_SCAN __attribute__((no_sanitize("thread"), noinline)) inline
#else
#define SECHEAP_RACY_SCAN SECHEAP_INLINE
#endif

// Narrowing saturates, so it leaves the other states as they are and the live ones live.
SECHEAP_RACY_SCAN Bytes sixteenStates(const Atomic<State> *states) {
  Ints quarters[4];
  __builtin_memcpy(quarters, states, sizeof quarters);
  return narrow(quarters[0], quarters[1], quarters[2], quarters[3]);
}

// Bit i is set if states[i] is live, for sixteen from any one on.
SECHEAP_RACY_SCAN unsigned matchSixteenLive(const Atomic<State> *states) {
  return bitsOf(sixteenStates(states) >= int8_t{kLeastLive});
}

// Bit i is set if states[i] == wanted, which is not a live state.
SECHEAP_RACY_SCAN uint64_t matchStates(const Atomic<State> *states, State wanted) {
  uint64_t bits = 0;
#pragma GCC unroll 4
  for (size_t part = 0; part < kScanWidth; part += sizeof(Bytes))
    bits |= uint64_t{bitsOf(sixteenStates(states + part) == static_cast<int8_t>(wanted))} << part;
  return bits;
}

// Bit i is set if states[i] is live.
SECHEAP_RACY_SCAN uint64_t matchLive(const Atomic<State> *states) {
  uint64_t bits = 0;
#pragma GCC unroll 4
  for (size_t part = 0; part < kScanWidth; part += sizeof(Bytes))
    bits |= uint64_t{matchSixteenLive(states + part)} << part;
  return bits;
}

// For a whole slab.
SECHEAP_RACY_SCAN size_t countStates(SlotTable &table, State wanted) {
  const auto *quarters = reinterpret_cast<const Ints *>(table.states());
  Ints sums = {};
  for (size_t quarter = 0; quarter < table.slotCount / 4; quarter += 2)
    sums -= (quarters[quarter] == wanted) + (quarters[quarter + 1] == wanted);
  return sums[0] + sums[1] + sums[2] + sums[3];
}

inline size_t countHeld(SlotTable &table) {
  return countStates(table, kAwaitsSweep) + countStates(table, kPointedTo);
}

// For a slab that is not in the page map. A lookup of a stale pointer may read either value.
SECHEAP_RACY_SCAN void resetStates(SlotTable &table) {
  auto *quarters = reinterpret_cast<Ints *>(table.states());
  for (size_t quarter = 0, end = table.slotCount / 4; quarter < end; quarter++)
    quarters[quarter] = Ints{} + kNeverUsed;
}

// After a scan: acquires what was released by the states that it saw.
SECHEAP_INLINE void acquireScanned([[maybe_unused]] const Atomic<State> *states,
                                   [[maybe_unused]] size_t count) {
#ifdef SECHEAP_THREAD_SANITIZER // It does not follow fences.
  for (size_t index = 0; index < count; index++)
    states[index].acquire();
#else
  __atomic_thread_fence(__ATOMIC_ACQUIRE);
#endif
}

} // namespace secheap::map
