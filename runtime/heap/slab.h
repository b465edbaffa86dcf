// A slab is a run cut into slots of one size class. Its states are the only record of which slots
// are free: there is no free list. Any thread may make a live slot free; all else needs the lock of
// the arena that owns the slab.
#pragma once

#include "heap/heap.h"
#include "heap/pool.h"
#include "heap/run.h"

namespace secheap::heap {

struct Slab {
  Atomic<Arena *> arena; // Null while the record is spare. Storing it releases the slab.
  Run *run;
  Link<Slab> inArena;
  Link<Slab> inUsed;
  Link<Slab> inFresh;
  Listing listing;
  uint32_t usable;  // Slots that can be handed out.
  uint32_t retaken; // How many of table.frees have been drawn again.
  uint32_t freesBeforeScan;
  uint32_t freesAtAudit;
  uint32_t heldAtPurge;
  uint64_t emptied; // In a medium slab, the free slots whose pages have gone back to the kernel.
  uint8_t sizeClass;
  uint8_t bucket;
  bool isPurged;
  Atomic<bool> isOnLoan; // To the supplier. Its counts then mean nothing.
  map::SlotTable table;  // The states follow.

  // Null if there is no memory.
  static Slab *create(SizeClass sizeClass, bool isInaccessible, RunStore &runs, Random &random);
  static Slab &of(map::SlotTable &table) {
    return *pointerTo<Slab>(addressOf(&table) - offsetof(Slab, table));
  }

  // Every slot must be free or never used.
  void destroy(RunStore &runs);

  // The same for one that isOnlyHeld(). Its addresses stay mapped, and count as freed for good.
  void forsake();

  // Whether a sweep holds some slots, and all others are free.
  bool isOnlyHeld();

  Lane lane() const { return laneOf(bucket, sizeClass); }
  size_t slotSize() const { return table.classSize; }
  bool isMedium() const { return slotSize() >= kLeastMedium; }

  // Whether slots that it has never handed out need neither a look nor zeroes.
  bool isUntouched() const { return run->zeroed && (!run->wasUsed || table.wipedBytes == 0); }

  // By the counts, which may have lost some frees or be a few late.
  int32_t likelyFree() const { return static_cast<int32_t>(table.frees.load() - retaken); }
  bool isWorthScan() const {
    return likelyFree() >= static_cast<int32_t>(scanThresholdFor(slotSize(), usable));
  }

  // By the states. It puts the counts right.
  size_t recount();

  // Says how many frees make the slab worth another look.
  void setDue() {
    const uint32_t goal = listing.isInUsed ? usable : scanThresholdFor(slotSize(), usable);
    table.dueAt.store(isMedium() ? table.frees.load() + 1 : retaken + goal);
  }

  // Returns the pages of a medium slab's free slots, as far as there is time for that.
  void emptyFreeSlots();

  // Returns to the kernel the pages that hold only free or held slots. True if there were any.
  bool purge();

  // The same, if the number of slots that a sweep holds has changed since the last time.
  void purgeHeld();

  // Returns to the kernel the whole pages between those offsets, where no slot is in use. False if
  // there are none.
  bool discard(size_t from, size_t to) const;

  // Calls noteWritten() for each free slot of up to 1 KiB. Returns about how many bytes it read.
  size_t patrol();

  // As findWrittenAnywhere().
  uintptr_t findWritten();

  // What Pool asks of it.
  using Slot = Draw;
  struct View {
    uintptr_t base;
    size_t slotSize;
    size_t count;
    Atomic<map::State> *states;
    map::State wanted;
    map::State drawn;

    SECHEAP_INLINE uint64_t maskAt(size_t first) const {
      const uint64_t mask = map::matchStates(states + first, wanted);
      map::acquireScanned(states + first, map::kScanWidth); // The last owners' use of the slots.
      return mask;
    }
    SECHEAP_INLINE void take(size_t index) const {
      SECHEAP_ASSERT(states[index].load() == wanted); // No other thread changes such a state.
      states[index].store(drawn);
    }
    SECHEAP_INLINE Draw at(size_t index) const { return {base + index * slotSize, states + index}; }
  };
  SECHEAP_INLINE View slots(bool fresh) {
    return {run->base,
            slotSize(),
            table.slotCount,
            pointerTo<Atomic<map::State>>(addressOf(&table + 1)),
            fresh ? map::kNeverUsed : map::kFree,
            fresh && isUntouched() ? map::kDrawnFresh : map::kDrawn};
  }
  SECHEAP_INLINE void noteTaken(size_t count, bool fresh) {
    if (fresh)
      return;
    retaken += count;
    emptied &= listing.usedFrom < 64 ? UINT64_MAX << listing.usedFrom : 0;
    setDue();
  }
  bool endScan();
};

void visitSlabLock(os::LockVisitor visit);

} // namespace secheap::heap
