// The fast paths of malloc and free. They take no lock and make no system call.
#pragma once

#include "heap/canary.h"
#include "heap/queues.h"
#include "heap/zero.h"
#include "map/lookup.h"

#include <sys/single_threaded.h>

namespace secheap::heap {

SECHEAP_INLINE map::State liveStateFor(uintptr_t block, size_t size, Shape shape) {
  return static_cast<map::State>((block & shape.slabMask) + shape.slotSize + size);
}

SECHEAP_INLINE void *activate(Draw slot, size_t size, size_t slotSize, map::State liveState) {
  SECHEAP_ASSERT(size < slotSize && map::isLive(liveState));
  SECHEAP_ASSERT(slot.record->load() == map::kDrawn || slot.record->load() == map::kDrawnFresh);
  Canary(slot.address, size, slotSize).write();
  slot.record->release(liveState);
  SECHEAP_ASSERT(map::describe(slot.address).room() == size);
  return pointerTo(slot.address);
}

SECHEAP_INLINE void *activate(Draw slot, size_t size, Shape shape) {
  return activate(slot, size, shape.slotSize, liveStateFor(slot.address, size, shape));
}

SECHEAP_INLINE bool hasCanary(const map::Slot &slot) {
  return Canary(slot.start, slot.blockSize, slot.slotSize).intact();
}

// Whether a live block of a slab starts at `address`. A caller whose fast path is shut passes a
// `leastLive` that no state reaches, and so needs no test of its own.
SECHEAP_INLINE bool startsSmall(uintptr_t address, map::Slot &slot,
                                map::State leastLive = map::kLeastLive) {
  if (SECHEAP_UNLIKELY(!map::isInReach(address))) // The lookup ignores the highest bits.
    return false;
  const map::Probe probe(address);
  if (SECHEAP_UNLIKELY(!probe.startsSmallSlot()))
    return false;
  asm(""); // Two branches that are never taken beat computing both conditions.
  if (SECHEAP_UNLIKELY(probe.state < leastLive))
    return false;
  slot = {probe.table, probe.record,           probe.state,
          address,     probe.table->classSize, probe.state - probe.position};
  return true;
}

// The same, with its canary whole.
SECHEAP_INLINE bool findSmall(uintptr_t address, map::Slot &slot,
                              map::State leastLive = map::kLeastLive) {
  return startsSmall(address, slot, leastLive) && SECHEAP_LIKELY(hasCanary(slot));
}

// False if another thread changed the state first. Of two racing frees, one must lose.
SECHEAP_INLINE bool claim(const map::Slot &slot, map::State next) {
  SECHEAP_ASSERT(slot.live() && (next == map::kFree || next == map::kHeld));
  if (!__libc_single_threaded)
    return slot.record->compareAndSwap(slot.state, next);
  slot.record->release(next);
  return true;
}

// Has the slab's arena queue or release it. The slab may have been released already.
void attend(map::SlotTable &table);

// Counts a slot of a slab that has just become free.
SECHEAP_INLINE void countFree(map::SlotTable &table) {
  const uint32_t frees = table.frees.load() + 1;
  table.frees.store(frees);
  if (SECHEAP_UNLIKELY(static_cast<int32_t>(frees - table.dueAt.load()) >= 0))
    attend(table);
}

// Blocks that were made together lie near each other, and a collector frees them together. With
// threads, the next free's atomic step would wait for these.
SECHEAP_INLINE void prefetchAround(uintptr_t freed) {
  constexpr size_t kDistance = 128;
  if (!__libc_single_threaded)
    return;
  __builtin_prefetch(pointerTo(freed - kDistance), 0, 2);
  __builtin_prefetch(pointerTo(freed + kDistance), 0, 2);
}

// A block that shrinks to less than half moves, or it would waste its slot.
SECHEAP_INLINE bool staysInSlot(const map::Slot &slot, size_t size) {
  return size < slot.slotSize && (size >= min(slot.slotSize / 2, slot.blockSize) ||
                                  kSlotSizes[sharedClassOf(classOf(size))] >= slot.slotSize);
}

// For a size that stays in the slot. False if another thread has freed the block.
SECHEAP_INLINE bool resizeSmall(const map::Slot &slot, size_t size) {
  // Held meanwhile, or a neighbour's check would find no canary where the state says.
  if (!claim(slot, map::kHeld))
    return false;
  Canary(slot.start, slot.blockSize, slot.slotSize).erase(); // It may become part of the block.
  if (SECHEAP_UNLIKELY(settings->demands.wipes) && size < slot.blockSize)
    zeroSparingly(slot.start + size, slot.blockSize - size);
  Canary(slot.start, size, slot.slotSize).writeAfterData();
  slot.record->release(static_cast<map::State>(slot.state - slot.blockSize + size));
  return true;
}

} // namespace secheap::heap
