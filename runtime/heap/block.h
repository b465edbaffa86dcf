// The steps of malloc and free for a block in a slab, from which entry/allocate.h makes the fast
// paths. They take no lock and make no system call.
#pragma once

#include "heap/canary.h"
#include "heap/queues.h"
#include "heap/wipe.h"
#include "map/lookup.h"
#include "os/threads.h"

namespace secheap::heap {

SECHEAP_INLINE map::State liveStateFor(uintptr_t block, size_t size, Shape shape) {
  return static_cast<map::State>((block & shape.slabMask) + shape.slotSize + size);
}

SECHEAP_INLINE void *makeLive(Draw slot, [[maybe_unused]] size_t size, map::State liveState) {
  SECHEAP_ASSERT(map::isLive(liveState));
  SECHEAP_ASSERT(slot.record->load() == map::kDrawn || slot.record->load() == map::kDrawnFresh);
  slot.record->release(liveState);
  SECHEAP_ASSERT(map::describe(slot.address).room() == size);
  return pointerTo(slot.address);
}

// Reports the write after free, and if the program goes on, activates the slot after all.
SECHEAP_COLD void *activateWritten(Draw slot, size_t size);

// Reading a page that was never touched would cost a second fault.
SECHEAP_INLINE bool isFresh(Draw slot) { return slot.record->load() == map::kDrawnFresh; }

SECHEAP_INLINE void *activateWiped(Draw slot, size_t size, Shape shape) {
  SECHEAP_ASSERT(size < shape.slotSize);
  Canary(slot.address, size, shape.slotSize).write();
  return makeLive(slot, size, liveStateFor(slot.address, size, shape));
}

SECHEAP_INLINE void *activate(Draw slot, size_t size, Shape shape) {
  if (!isFresh(slot) && SECHEAP_UNLIKELY(!isWiped(slot.address, shape.wipedBytes)))
    return activateWritten(slot, size);
  return activateWiped(slot, size, shape);
}

SECHEAP_INLINE Canary canaryOf(const map::Slot &slot) {
  return {slot.start, slot.blockSize, slot.slotSize};
}

// Whether a live block of a slab starts at `address`, or else a granule of a stack or global
// object.
SECHEAP_INLINE bool startsSmall(uintptr_t address, map::Slot &slot) {
  if (SECHEAP_UNLIKELY(!map::isInReach(address))) // The lookup ignores the highest bits.
    return false;
  const map::Probe probe(address);
  if (SECHEAP_UNLIKELY(!probe.startsSmallSlot()))
    return false;
  asm(""); // Two branches that are never taken beat computing both conditions.
  if (SECHEAP_UNLIKELY(!map::isLive(probe.state)))
    return false;
  slot = {probe.table, probe.record,           probe.state,
          address,     probe.table->classSize, probe.state - probe.position};
  return true;
}

// The same, with its canary whole. An object has none.
SECHEAP_INLINE bool findSmall(uintptr_t address, map::Slot &slot) {
  return startsSmall(address, slot) && SECHEAP_LIKELY(canaryOf(slot).intact());
}

// Makes a live slot the caller's alone. False if another thread changed the state first: of two
// racing frees, one must lose.
SECHEAP_INLINE bool claim(const map::Slot &slot) {
  SECHEAP_ASSERT(slot.live());
  if (!os::isAlone())
    return slot.record->compareAndSwap(slot.state, map::kClaimed);
  slot.record->store(map::kClaimed);
  __atomic_signal_fence(__ATOMIC_SEQ_CST); // No handler may find it live without its canary.
  return true;
}

// Ends a block that findSmall() has found. False as claim().
SECHEAP_INLINE bool freeSmall(const map::Slot &slot) {
  const size_t wipedBytes = slot.table->wipedBytes;
  if (SECHEAP_UNLIKELY(!claim(slot)))
    return false;
  canaryOf(slot).wipe();
  wipe(slot.start, wipedBytes);
  slot.record->release(map::kFree);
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
  if (!os::isAlone())
    return;
  __builtin_prefetch(pointerTo(freed - kDistance), 0, 2);
  __builtin_prefetch(pointerTo(freed + kDistance), 0, 2);
}

// A block that shrinks to less than half moves, or it would waste its slot. So does one that
// would no longer be wiped where its size says that it must.
SECHEAP_INLINE bool staysInSlot(const map::Slot &slot, size_t size) {
  return size < slot.slotSize && (size > kMostWipedBlock || slot.slotSize <= kMostWipedSlot) &&
         (size >= min(slot.slotSize / 2, slot.blockSize) ||
          kSlotSizes[sharedClassOf(classOf(size))] >= slot.slotSize);
}

// For a size that stays in the slot. False if another thread has freed the block.
SECHEAP_INLINE bool resizeSmall(const map::Slot &slot, size_t size) {
  // Claimed meanwhile, or a neighbour's check would find no canary where the state says.
  if (!claim(slot))
    return false;
  canaryOf(slot).erase(); // It may become part of the block.
  if (SECHEAP_UNLIKELY(settings->demands.wipes) && size < slot.blockSize)
    zeroSparingly(slot.start + size, slot.blockSize - size);
  Canary(slot.start, size, slot.slotSize).writeAfterData();
  slot.record->release(static_cast<map::State>(slot.state - slot.blockSize + size));
  return true;
}

} // namespace secheap::heap
