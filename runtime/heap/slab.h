// A slab is a run cut into slots of one size class. Its states are the only record of which slots
// are free: there is no free list. Any thread may make a live slot free; all else needs the lock of
// the arena that owns the slab.
#pragma once

#include "heap/block.h"
#include "heap/bucket.h"
#include "heap/draw.h"
#include "heap/run.h"

namespace secheap::heap {

struct Pool;

struct Slab {
  enum class Stage : uint8_t {
    Parked,   // Too few free slots to be worth a scan.
    Queued,   // Waiting for its pool to scan it.
    Scanning, // Its pool is taking its free slots.
  };

  Atomic<Pool *> pool; // Null while the record is spare. Storing it releases the pool.
  Run *run;
  Link<Slab> inQueue;
  Link<Slab> inArena;
  uint32_t stateCount;
  uint32_t usable;    // Slots that can be handed out.
  uint32_t freshFrom; // No slot from here on has been drawn.
  uint32_t freeAtAudit;
  uint64_t emptied; // In a spacious slab, the free slots whose pages have gone back to the kernel.
  SizeClass sizeClass;
  Stage stage;
  bool freedDuringScan;
  bool purged;
  bool isIsolated;
  Atomic<bool> isOnLoan; // To the keeper. Its countdown then means nothing.
  uint8_t bucket;
  alignas(64) map::SlotTable table; // The states follow.

  // Null if there is no memory.
  static Slab *create(SizeClass sizeClass, RunStore &runs, Random &random);
  static Slab *of(map::SlotTable *table) {
    return pointerTo<Slab>(addressOf(table) - offsetof(Slab, table));
  }

  // Every slot must be free or never used.
  void destroy(RunStore &runs);

  size_t slotSize() const { return kSlotSizes[sizeClass]; }
  bool isSpacious() const { return slotSize() >= kLeastSpacious; }
  size_t countFree();
  // Nothing but dangling pointers keeps it.
  bool isOnlyHeld();

  // Each marks up to `wanted` slots as drawn, and returns how many; fewer means that it is done.
  size_t takeFree(uint32_t &cursor, Draw *out, size_t wanted);
  size_t takeFresh(Draw *out, size_t wanted);

  // Faults all its pages in at once, which costs less than a fault for each.
  void prefault() const;

  // Returns the pages of a spacious slab's free slots, as far as there is time for that.
  void emptyFreeSlots();

  // Returns to the kernel the pages that hold only free slots. True if there were any.
  bool purge();
};

inline bool isOnLoan(map::SlotTable *table) {
  return table && table->isSlab() && Slab::of(table)->isOnLoan.load();
}

// For a slot that the caller holds.
SECHEAP_INLINE void makeFree(const map::Slot &slot) {
  Atomic<map::State> &state = slot.table->states()[slot.index];
  if (settings->keeper && isOnLoan(slot.table) &&
      settings->keeper->takeBack({slot.table->base.load() + slot.index * slot.slotSize, &state}))
    return;
  state.release(map::kFree);
  if (countFree(slot.table))
    attend(slot.table);
}

void visitSlabLock(os::LockVisitor visit);

} // namespace secheap::heap
