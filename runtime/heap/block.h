// The life of a block in its slot: the steps that malloc, realloc and free are made of.
#pragma once

#include "heap/canary.h"
#include "heap/keeper.h"
#include "map/lookup.h"

#include <sys/single_threaded.h>

namespace secheap::heap {

// A slot that was drawn, and is its holder's alone.
struct alignas(16) Draw {
  uintptr_t address;
  Atomic<map::State> *state;
};

SECHEAP_INLINE void *activate(Draw slot, size_t size, size_t slotSize) {
  SECHEAP_ASSERT(!map::isLive(slot.state->load()) && slotCanHold(slotSize, size));
  Canary(slot.address, size, slotSize).write();
  slot.state->release(static_cast<map::State>(slotSize - size));
  return pointerTo(slot.address);
}

// Whether `address`, which was looked up as `slot`, is a live block that may be freed or resized.
SECHEAP_INLINE bool isSound(uintptr_t address, const map::Slot &slot) {
  if (SECHEAP_UNLIKELY(slot.offset != 0))
    return false;
  asm(""); // Two branches that are never taken beat computing both conditions.
  return SECHEAP_LIKELY(slot.live()) && Canary(address, slot.blockSize(), slot.slotSize).intact();
}

// False if another thread changed the state first. Of two racing frees, one must lose.
SECHEAP_INLINE bool claim(const map::Slot &slot, map::State next) {
  Atomic<map::State> &state = slot.table->states()[slot.index];
  if (!__libc_single_threaded)
    return state.compareAndSwap(slot.state, next);
  state.release(next);
  return true;
}

// Blocks that were made together lie in one stretch, and a collector frees them together.
SECHEAP_INLINE void prefetchAround(uintptr_t freed) {
  constexpr size_t kDistance = 128;
  __builtin_prefetch(pointerTo(freed - kDistance), 0, 2);
  __builtin_prefetch(pointerTo(freed + kDistance), 0, 2);
}

// Counts a slot that has just become free. True if its table is due for attend().
SECHEAP_INLINE bool countFree(map::SlotTable *table) {
  const int64_t left = table->countdown.load() - 1;
  table->countdown.store(left);
  return left <= 0;
}

// Queues or releases a slab, or releases a large block.
void attend(map::SlotTable *table);

// A block that shrinks to less than half moves, or it would waste its slot.
SECHEAP_INLINE bool staysInSlot(const map::Slot &slot, size_t size) {
  return slotCanHold(slot.slotSize, size) && (size >= min(slot.slotSize / 2, slot.blockSize()) ||
                                              kSlotSizes[classOf(size)] == slot.slotSize);
}

// Changes the size of a sound block. Returns its address, which only a large block's may be new,
// or 0 if it has to be copied.
uintptr_t resize(uintptr_t address, const map::Slot &slot, size_t size);

} // namespace secheap::heap
