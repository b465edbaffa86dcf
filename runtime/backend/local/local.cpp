#include "backend/local/local.h"

#include "backend/local/arenas.h"
#include "backend/local/careful.h"
#include "backend/local/isolated.h"
#include "backend/local/thread_cache.h"
#include "heap/diagnose.h"
#include "heap/large.h"
#include "heap/reclaim.h"
#include "heap/sweep/sweep.h"
#include "heap/wipe.h"
#include "heap/zero.h"
#include "os/libc.h"

namespace secheap::backend::local {
namespace {

bool draw(const Request &request, heap::SizeClass sizeClass, heap::Draw &slot) {
  if (request.home)
    return request.home->draw(sizeClass, &slot, 1) != 0;
  const heap::Keeper *keeper = heap::settings->keeper;
  if (keeper && keeper->draw(heap::laneOf(request.bucket, sizeClass), slot))
    return slot.address != 0;
  return pop(threadQueues, request.bucket, sizeClass, slot) ||
         drawAndRefill(request.bucket, sizeClass, slot);
}

void *tryAllocate(const Request &request) {
  const heap::SizeClass sizeClass = request.grown && request.size < heap::kLargeSize
                                        ? heap::grownClassOf(request.size)
                                        : heap::alignedClassOf(request.size, request.alignment);
  if (sizeClass == heap::kNoClass) {
    heap::decayIfDue();
    const uintptr_t block = heap::allocateLarge(request.size, request.alignment, request.zeroed,
                                                request.grown, request.home);
    if (block != 0 && heap::settings->isCareful)
      noteAllocation(block, request);
    return pointerTo(block);
  }
  heap::Draw slot;
  if (!draw(request, sizeClass, slot))
    return nullptr;
  const size_t slotSize = heap::kSlotSizes[sizeClass];
  // Pages that were never touched stay so.
  const bool fresh =
      (request.zeroed || options->zero_on_free) && slot.state->load() == map::kDrawnFresh;
  if (options->zero_on_free && !fresh)
    heap::checkWiped(slot.address, slotSize, {"malloc"});
  else if (request.zeroed && (request.size < os::pageSize() || !fresh))
    heap::zeroSparingly(slot.address, request.size);
  // Only now: a report of a write after free needs the last block's origins.
  if (heap::settings->isCareful)
    noteAllocation(slot.address, request);
  return heap::activate(slot, request.size, slotSize);
}

void *allocate(const Request &request) {
  if (void *block = tryAllocate(request))
    return block;
  flushThreadCache();
  return heap::makeRoomFor(request.size) ? tryAllocate(request) : nullptr;
}

// False after a report.
SECHEAP_INLINE bool findSound(uintptr_t address, report::Caller caller, map::Slot &slot) {
  do {
    if (map::SlotTable *table = map::tableAt(address)) {
      slot = map::slotAt(table, address);
      if (SECHEAP_LIKELY(heap::isSound(address, slot)))
        return true;
    }
  } while (heap::reconsiderFree(address, caller));
  return false;
}

void release(void *block, const Disposal &disposal) {
  map::Slot slot;
  do {
    if (!findSound(addressOf(block), disposal.caller, slot))
      return;
    checkMatch(addressOf(block), slot, disposal);
  } while (!heap::claim(slot, map::kHeld));
  dispose(addressOf(block), slot, disposal.caller);
}

// The same, where sweep=1 is all that keeps the fast path shut.
void releaseForSweep(void *block, const Disposal &disposal) {
  if (map::SlotTable *table = map::tableAt(addressOf(block))) {
    const map::Slot slot = map::slotAt(table, addressOf(block));
    if (SECHEAP_LIKELY(heap::isSound(addressOf(block), slot) && heap::claim(slot, map::kHeld))) {
      heap::prefetchAround(addressOf(block));
      return heap::holdForSweep(slot, false);
    }
  }
  release(block, disposal);
}

heap::Arena *homeOf(map::SlotTable *table) {
  if (!table->isSlab())
    return heap::homeOfLarge(table);
  heap::Arena &arena = heap::Arena::of(table);
  return arena.isIsolated() ? &arena : nullptr;
}

void *reallocate(void *block, size_t size, report::Caller caller) {
  map::Slot slot;
  if (!findSound(addressOf(block), caller, slot))
    return nullptr;
  checkMatch(addressOf(block), slot, {caller});
  if (const uintptr_t resized = heap::resize(addressOf(block), slot, size)) {
    noteResize(slot);
    return pointerTo(resized);
  }
  Request request = {size};
  request.grown = size > slot.blockSize();
  if (slot.table->isSlab())
    request.bucket = heap::Slab::of(slot.table)->bucket;
  request.home = homeOf(slot.table);
  void *moved = allocate(request);
  if (moved) {
    os::libc->memcpy(moved, block, min(size, slot.blockSize()));
    if (heap::claim(slot, map::kHeld))
      dispose(addressOf(block), slot, caller);
    else
      release(block, {caller});
  }
  return moved;
}

size_t sizeOf(const void *block) {
  const map::Place place = map::describe(addressOf(block));
  return place.kind == map::Place::Live && place.offset == 0 ? place.size : 0;
}

void visitLocks(os::LockVisitor visit) {
  visitThreadCacheLock(visit);
  visitSeatLock(visit);
  visitIsolatedLock(visit);
  heap::visitLocks(visit);
}

// A lone thread takes no lock: it may be forking from a signal handler that has interrupted the
// heap, and the marks of that must stay.
void beforeFork() {
  if (!__libc_single_threaded) {
    visitLocks(os::kLockEach);
    os::holdsEveryLock = true;
  }
  heap::advanceSeed();
}

void afterFork(bool inChild) {
  if (inChild) {
    heap::startChildSeed();
    abandonThreadCaches();
  }
  if (!os::holdsEveryLock)
    return;
  os::holdsEveryLock = false;
  visitLocks(os::kUnlockEach);
}

} // namespace

Backend start() {
  heap::start();
  if (heap::settings->sweeps)
    heap::startSweeps();
  startArenas();
  startThreadCaches();
  const FastPaths plain = heap::settings->sweeps ? FastPaths::Allocation : FastPaths::All;
  const bool isCareful = heap::settings->isCareful;
  return {allocate,
          heap::settings->sweeps && !isCareful ? releaseForSweep : release,
          reallocate,
          sizeOf,
          beforeFork,
          afterFork,
          isCareful ? FastPaths::None : plain};
}

} // namespace secheap::backend::local
