// The rules of placement, apart from any record of slots.
#pragma once

#include "base/random.h"
#include "os/memory.h"

namespace secheap::heap {

// A pool of slots this large would keep megabytes resident for a few blocks.
inline constexpr size_t kLeastSpacious = 16 * kKiB;

// A loop over the matches ends by a branch that cannot be foreseen, so refills take this many
// slots at once.
inline constexpr size_t kWideScan = 64;

inline size_t slabBytesFor(size_t slotSize) {
  // Enough of both that the last guard and the tail waste little.
  constexpr size_t kLeastPages = 16;
  const size_t leastSlots = slotSize < kLeastSpacious ? 28 : 14;
  return ceilPowerOfTwo(max(kLeastPages * os::pageSize(), leastSlots * slotSize));
}

// Whole scans' worth, and enough for any offset in the slab.
inline size_t stateCountFor(size_t slotSize) {
  return alignUp((slabBytesFor(slotSize) - 1) / slotSize + 1, kWideScan);
}

// How many free slots make a slab worth a scan. Fewer would cost time, and more would cost memory.
constexpr uint32_t scanThresholdFor(size_t slotSize, uint32_t usable) {
  return slotSize >= kLeastSpacious ? 1 : clamp<uint32_t>(usable / 10, 2, 64);
}

// Swaps each of `count` free slots, at most Random::kPieces, for a uniform choice from a full pool.
// `capacity` is a power of two.
template <class Slot>
SECHEAP_INLINE void drawThrough(Slot *pool, size_t capacity, Slot *slots, size_t count,
                                Random &random) {
  const Random::Piece *choices = random.take(count);
  for (size_t i = 0; i < count; i++) {
    Slot &chosen = pool[choices[i] & (capacity - 1)];
    const Slot filler = slots[i];
    slots[i] = chosen;
    chosen = filler;
  }
}

} // namespace secheap::heap
