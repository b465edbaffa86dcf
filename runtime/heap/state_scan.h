// Looks at many slot states at once.
#pragma once

#include "base/lanes.h"
#include "heap/draw.h"
#include "map/slot_table.h"

namespace secheap::heap {

inline constexpr size_t kScanWidth = 16;

// Frees race with these plain loads. Each state is read whole, and one that is missed is found by
// a later scan; whoever takes a slot reads its state again, atomically.
#define SECHEAP_RACY_SCAN __attribute__((no_sanitize("thread"))) inline

// Bit i is set if states[i] == wanted.
SECHEAP_RACY_SCAN unsigned matchStates(const Atomic<map::State> *states, map::State wanted) {
  const auto *halves = reinterpret_cast<const Shorts *>(states);
  return bitsOf(halves[0] == wanted, halves[1] == wanted);
}

SECHEAP_RACY_SCAN uint64_t matchStatesWide(const Atomic<map::State> *states, map::State wanted) {
  uint64_t bits = 0;
#pragma GCC unroll 4
  for (size_t part = 0; part < kWideScan; part += kScanWidth)
    bits |= uint64_t{matchStates(states + part, wanted)} << part;
  return bits;
}

// Bit i is set if states[i] is live, for a wide scan's worth.
SECHEAP_RACY_SCAN uint64_t matchLive(const Atomic<map::State> *states) {
  const auto *halves = reinterpret_cast<const Shorts *>(states);
  uint64_t bits = 0;
#pragma GCC unroll 4
  for (size_t part = 0; part < kWideScan; part += kScanWidth, halves += 2)
    bits |= uint64_t{bitsOf(halves[0] > 0, halves[1] > 0)} << part;
  return bits;
}

// After a scan: acquires what was released by the states that it saw.
inline void acquireScanned([[maybe_unused]] const Atomic<map::State> *states,
                           [[maybe_unused]] size_t count) {
#ifdef SECHEAP_THREAD_SANITIZER // It does not follow fences.
  for (size_t index = 0; index < count; index++)
    states[index].acquire();
#else
  __atomic_thread_fence(__ATOMIC_ACQUIRE);
#endif
}

// `count` is a multiple of kScanWidth.
SECHEAP_RACY_SCAN size_t countStates(const Atomic<map::State> *states, size_t count,
                                     map::State wanted) {
  const auto *halves = reinterpret_cast<const Shorts *>(states);
  Shorts sums = {};
  for (size_t half = 0; half < count / 8; half += 2)
    sums -= (halves[half] == wanted) + (halves[half + 1] == wanted);
  size_t total = 0;
  for (size_t lane = 0; lane < 8; lane++)
    total += sums[lane];
  return total;
}

} // namespace secheap::heap
