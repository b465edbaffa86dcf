// check_neighbours: free checks the canaries of the two nearest live blocks on each side. They are
// found first and looked at last, so that their cache misses overlap with the block's own.
#pragma once

#include "defences/inspect.h"
#include "heap/heap.h"
#include "map/state_scan.h"

namespace secheap::defences {

class Neighbours {
public:
  // None, unless the option is on and the slot is a slab's.
  SECHEAP_INLINE explicit Neighbours(const map::Slot &slot) {
    if (!options->check_neighbours || !slot.table->isSlab() || slot.table->isInaccessible)
      return;
    const auto own = static_cast<ptrdiff_t>(slot.index());
    const uintptr_t origin = slot.table->origin.load();
    find<1>(slot.record, min<ptrdiff_t>(slot.table->slotCount - own - 1, kMostDistance), origin);
    find<-1>(slot.record, min(own, kMostDistance), origin);
  }

  // The caller has claimed the slot.
  SECHEAP_INLINE void check(const map::Slot &slot, report::Caller caller) const {
    const uintptr_t origin = slot.table->origin.load();
    for (size_t index = 0; index < count; index++) {
      const map::State state = found[index]->acquire();
      const uintptr_t start = slot.start + (found[index] - slot.record) * slot.slotSize;
      // Each of these slots has room for a whole canary. A block that owns its pages starts one.
      if (SECHEAP_UNLIKELY(!map::isLive(state) || start % os::pageSize() == 0 ||
                           loadFrom<uint64_t>(origin + state) != heap::canaryFor(origin + state)))
        checkCanary(*slot.table, found[index] - slot.table->states(), caller);
    }
  }

private:
  static constexpr size_t kOnEachSide = 2;
  static constexpr ptrdiff_t kMostDistance = 512; // In slots.
  static constexpr ptrdiff_t kWindow = 32;

  // A window may reach past the states, into the table's header or the metadata after it.
  template <int kSide>
  SECHEAP_INLINE void find(const Atomic<map::State> *own, ptrdiff_t reach, uintptr_t origin) {
    static_assert(kWindow * sizeof *own <= sizeof(map::SlotTable));
    const size_t goal = count + kOnEachSide;
    for (ptrdiff_t passed = 0; passed < reach; passed += kWindow) {
      const Atomic<map::State> *window = kSide > 0 ? own + passed + 1 : own - passed - kWindow;
      uint32_t live = map::matchSixteenLive(window) | map::matchSixteenLive(window + 16) << 16;
      while (live != 0) {
        const unsigned nearest = kSide > 0 ? __builtin_ctz(live) : floorLog2(live);
        if ((window + nearest - own) * kSide > reach)
          return;
        live ^= uint32_t{1} << nearest;
        found[count++] = window + nearest;
        __builtin_prefetch(pointerTo(origin + window[nearest].load()));
        if (count == goal)
          return;
      }
    }
  }

  const Atomic<map::State> *found[2 * kOnEachSide];
  size_t count = 0;
};

// Under zero_on_free the rest of a slot is zero, and shows a store that has jumped the canary.
SECHEAP_INLINE bool hasStrayByte(const map::Slot &slot) {
  constexpr size_t kReach = 64;
  const size_t from = slot.blockSize + sizeof(uint64_t);
  const size_t to = options->zero_on_free ? min<size_t>(from + kReach, slot.table->wipedBytes) : 0;
  uint64_t any = 0;
  for (size_t at = from; at < to && from + sizeof any <= to; at += sizeof any)
    any |= loadFrom<uint64_t>(slot.start + min(at, to - sizeof any));
  return any != 0;
}

} // namespace secheap::defences
