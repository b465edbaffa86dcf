#include "backend/local/local.h"

#include "backend/local/arenas.h"
#include "backend/local/thread_cache.h"
#include "heap/diagnose.h"
#include "heap/large.h"
#include "heap/reclaim.h"
#include "heap/zero.h"
#include "os/libc.h"

namespace secheap::backend::local {
namespace {

void *tryAllocate(const Request &request) {
  const heap::SizeClass sizeClass = heap::alignedClassOf(request.size, request.alignment);
  if (sizeClass == heap::kNoClass) {
    heap::decayIfDue();
    return pointerTo(heap::allocateLarge(request.size, request.alignment, request.zeroed));
  }
  heap::Draw slot;
  if (!pop(sizeClass, slot) && !drawAndRefill(sizeClass, slot))
    return nullptr;
  // Pages that were never touched stay so.
  if (request.zeroed && (request.size < os::pageSize() || slot.state->load() != map::kDrawnFresh))
    heap::zeroSparingly(slot.address, request.size);
  return heap::activate(slot, request.size, heap::kSlotSizes[sizeClass]);
}

void *allocate(const Request &request) {
  if (void *block = tryAllocate(request))
    return block;
  flushThreadCache();
  return heap::makeRoomFor(request.size) ? tryAllocate(request) : nullptr;
}

// False after a report.
bool findSound(uintptr_t address, report::Caller caller, map::Slot &slot) {
  do {
    if (map::SlotTable *table = map::tableAt(address)) {
      slot = map::slotAt(table, address);
      if (SECHEAP_LIKELY(heap::isSound(address, slot)))
        return true;
    }
  } while (heap::reconsiderFree(address, caller));
  return false;
}

void release(void *block, report::Caller caller) {
  map::Slot slot;
  do {
    if (!findSound(addressOf(block), caller, slot))
      return;
  } while (!heap::claim(slot, map::kFree));
  if (heap::countFree(slot.table))
    heap::attend(slot.table);
}

void *reallocate(void *block, size_t size, report::Caller caller) {
  map::Slot slot;
  if (!findSound(addressOf(block), caller, slot))
    return nullptr;
  if (const uintptr_t resized = heap::resize(addressOf(block), slot, size))
    return pointerTo(resized);
  void *moved = allocate({size});
  if (moved) {
    os::libc->memcpy(moved, block, min(size, slot.blockSize()));
    release(block, caller);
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
  heap::visitLocks(visit);
}

// A lone thread takes no lock, as in glibc: it may be forking from a signal handler that has
// interrupted the heap, and would wait for itself.
void beforeFork() {
  const bool locking = !__libc_single_threaded;
  if (locking)
    visitLocks([](os::Lock &lock) { lock.lock(); });
  os::holdsEveryLock = true;
  heap::advanceSeed();
  os::holdsEveryLock = locking;
}

void afterFork(bool inChild) {
  if (inChild) {
    heap::startChildSeed();
    abandonThreadCaches();
  }
  if (!os::holdsEveryLock)
    return;
  os::holdsEveryLock = false;
  visitLocks([](os::Lock &lock) { lock.unlock(); });
}

} // namespace

Backend start() {
  heap::start();
  startArenas();
  startThreadCaches();
  return {allocate, release, reallocate, sizeOf, beforeFork, afterFork};
}

} // namespace secheap::backend::local
