// The heap's front door: all that other layers may know of it.
//
// A block is made in two steps, take and activate, and ended in four: find, claim, erase and
// makeFree. The fast paths in block.h are those same steps, inline, for the usual slab. The
// defences put their own in between.
#pragma once

#include "base/range.h"
#include "heap/allocator.h"
#include "heap/block.h"
#include "heap/gauges.h"

namespace secheap::heap {

// Needs the options. Nothing else here may run before it.
void start(const Demands &demands);

// A slot that is its holder's alone, and not yet live.
struct Taken {
  Draw slot;
  size_t slotSize; // The block's own size if there is no room for a canary.
  map::State liveState;
  size_t wipedBytes; // These must be zero,
  size_t dirtyBytes; // and from here on the block is known to be.
};

SECHEAP_INLINE void describeSmall(Taken &taken, size_t size, Shape shape) {
  taken.slotSize = shape.slotSize;
  taken.liveState = liveStateFor(taken.slot.address, size, shape);
  taken.wipedBytes = isFresh(taken.slot) ? 0 : shape.wipedBytes;
  taken.dirtyBytes = isFresh(taken.slot) || size <= shape.wipedBytes ? 0 : size;
}

// The size that decides a block's class.
SECHEAP_INLINE size_t paddedSize(size_t size, const Settings &chosen = settings.value) {
  return SECHEAP_UNLIKELY(chosen.demands.leadsSmall) ? saturatingAdd(size, kLeadRoom - 1) : size;
}

// False if there is no memory.
bool take(const Request &request, Taken &taken);

// The same from the thread's queue alone, for the least alignment. It needs static TLS.
SECHEAP_INLINE bool takeQueued(size_t size, Bucket bucket, Taken &taken) {
  const size_t padded = paddedSize(size);
  if (padded >= kLargeSize || size == 0)
    return false;
  Shape shape;
  if (!pop(queuesAtFixedOffset()[laneOf(bucket, classOf(padded))], size, taken.slot, shape))
    return false;
  describeSmall(taken, size, shape);
  return true;
}

SECHEAP_INLINE void *activate(const Taken &taken, map::SlotTable &table, size_t size) {
  if (SECHEAP_LIKELY(size != taken.slotSize))
    Canary(taken.slot.address, size, taken.slotSize).write();
  Lead(table, taken.slot.address).write();
  return makeLive(taken.slot, size, taken.liveState);
}

// After `take` has failed: gives up all unused memory and addresses.
void makeRoom();

// Whether no room that could be made would do, so that the heap should keep its caches.
bool isBeyondHope(size_t size);

// A large block may end right at its guard page.
SECHEAP_INLINE bool needsCanary(const map::Slot &slot) {
  return slot.blockSize != slot.slotSize && !slot.table->isInaccessible;
}
SECHEAP_INLINE bool hasCanary(const map::Slot &slot) {
  return !needsCanary(slot) || canaryOf(slot).intact();
}
SECHEAP_INLINE bool hasLead(const map::Slot &slot) {
  return Lead(*slot.table, slot.start).intact();
}

SECHEAP_INLINE bool isWhole(const map::Slot &slot) { return hasCanary(slot) && hasLead(slot); }

// For a live block that is not.
SECHEAP_COLD void reportDamaged(const map::Slot &slot, report::Caller caller);

// Finds the live block that starts at `address`. False after a report that there is none.
bool findOrReport(uintptr_t address, report::Caller caller, map::Slot &slot);

// Changes the size of a block that was found. Returns its address, which only a large block's may
// be new, or 0 if it has to be copied.
uintptr_t resize(const map::Slot &slot, size_t size);

// What it takes to keep a block that moves in its bucket and its isolated heap.
Request requestToMove(const map::Slot &slot, size_t size);

// For a slot that the caller has claimed: wipes its canaries, and as much else as its class wants.
SECHEAP_INLINE void erase(const map::Slot &slot) {
  if (needsCanary(slot))
    canaryOf(slot).wipe();
  Lead(*slot.table, slot.start).wipe();
  const size_t bytes = slot.table->wipedBytes;
  bytes <= kMostWipedSlot ? wipe(slot.start, bytes) : zeroSparingly(slot.start, bytes);
}

void makeFreeSlowly(map::SlotTable &table, Draw slot);

// For a slot that the caller has claimed.
SECHEAP_INLINE void makeFree(const map::Slot &slot) {
  SECHEAP_ASSERT(slot.record->load() == map::kClaimed);
  if (settings->supplier || !slot.table->isSlab())
    return makeFreeSlowly(*slot.table, {slot.start, slot.record});
  slot.record->release(map::kFree);
  countFree(*slot.table);
}

// For a large block that the caller has claimed: gives up its pages, and keeps its addresses.
void emptyLarge(map::SlotTable &table);

// Faults in every page that can hold a block. The kernel's own attempt, in mlockall, ends at the
// first guard marker of each mapping.
void populate();

// These five are for the holder of the sweeps' lock. The first frees the held slots that the mask
// names, from `first` on. The second must follow for a slab, which may be gone by then.
void releaseHeld(map::SlotTable &table, size_t first, uint64_t slots);
void reviewSwept(map::SlotTable &table);

// For when no sweep can be made: gives back the pages of held slots, and forgets the slabs that
// have nothing else, whose addresses are never used again. Returns how many bytes of scanning
// would take as long.
size_t shedHeld();

// Before a snapshot, whose time follows the resident pages: gives back those of the slabs that have
// little but held slots. It goes on in short steps, and the one that finishes it returns true.
void beginThinning();
bool thin();

// Returns to the kernel all that can be returned. True if there was any.
bool trim();

// Visits the table of every slab and large block. None is released or moved meanwhile, so `visit`
// may not allocate.
void forEachTable(void (*visit)(map::SlotTable &, void *), void *context);
template <class Visit> void forEachTable(Visit visit) {
  forEachTable(
      [](map::SlotTable &table, void *context) { (*static_cast<Visit *>(context))(table); },
      &visit);
}

// Under zero_on_free: the address of a byte that was written in a free slot or run, or 0.
uintptr_t findWrittenAnywhere();

// Each arena has room for a record of someone else's, with a lock that forks respect.
struct Annex {
  os::Lock lock;
  void *record;
};
Annex &annexOf(Arena &arena);
Arena &arenaOf(map::SlotTable &slab);

// Newest first, from null and to null. The list needs no lock.
Arena *arenaAfter(const Arena *arena);

// The isolated heaps of secheap.h. The program knows each by a handle, which tells nothing of where
// its records lie, and which ends with it.
using Handle = uintptr_t;
Handle createIsolated();             // 0 if there is no memory.
Arena *findIsolated(Handle handle);  // Null unless the heap exists.
bool wasIsolated(Handle handle);     // Whether createIsolated() may have returned it.
Arena *closeIsolated(Handle handle); // The same as findIsolated(), but only once.
void destroyIsolated(Handle closed);

// The fast paths keep no counts, so this reads every slot table.
struct Usage {
  size_t smallBlocks;
  size_t smallBytes; // As the program asked for them.
  size_t largeBlocks;
  size_t largeBytes;
  size_t freeSlots;
  size_t slabBytes;
  size_t idleBytes; // Resident, but in no slab or block.
  size_t mappedBytes;
  size_t markers; // Guards made by madvise,
  size_t fences;  // by mprotect,
  size_t missingGuards;
};
Usage measureUsage();

// Asks the kernel about each guard, since those made by mprotect may have been thinned out.
struct GuardShare {
  size_t slabPages;
  size_t guardPages;
  size_t mostFences; // The budgets that vm.max_map_count leaves.
  size_t mostLarge;
};
GuardShare measureGuards();

// Covers all that the heap has ever mapped. The caller holds every lock.
Range mappedSpan();

// Somewhere that is probably vacant, and unrelated to any other mapping.
uintptr_t randomAddress();

// Every lock of heap/ and the layers below, outermost first.
void visitLocks(os::LockVisitor visit);

// The heap's share of the fork handlers, under those locks.
void prepareFork();
void startForkedChild();

} // namespace secheap::heap
