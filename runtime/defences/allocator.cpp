#include "defences/defences.h"

#include "defences/inspect.h"
#include "defences/mismatch.h"
#include "defences/neighbours.h"
#include "defences/quarantine.h"
#include "defences/sweep.h"
#include "os/libc.h"
#include "report/origins.h"

namespace secheap::defences {
namespace {

using heap::Disposal;
using heap::Request;
using heap::settings;

// The steps that make a taken slot live, in order.
SECHEAP_INLINE void *runAllocationSteps(const heap::Taken &taken, const Request &request) {
  // First, since the report of a write after free needs the last block's origins.
  heap::requireWiped(taken.slot.address, taken.wipedBytes, {"malloc"});
  map::SlotTable &table = *map::Probe(taken.slot.address).table;
  const size_t index = taken.slot.record - table.states();
  if (Atomic<uint8_t> *marks = table.marks())
    marks[index].store(marksFor(request));
  if (map::Origin *origins = table.origins())
    report::recordAllocation(origins[index]);
  // Pages that were never touched stay so.
  if (taken.dirtyBytes != 0 && (request.zeroed || settings->demands.wipes))
    heap::zeroSparingly(taken.slot.address, taken.dirtyBytes);
  return heap::activate(taken, table, request.size);
}

// The steps after a block has been claimed, in order. `slot` is as it was while it lived.
// A large block has guards for neighbours, is wiped by the kernel, and keeps its address unused.
SECHEAP_INLINE void runFreeSteps(const map::Slot &slot, const Neighbours &neighbours,
                                 report::Caller caller) {
  const bool isSmall = slot.table->isSlab();
  if (Atomic<uint8_t> *marks = slot.table->marks())
    marks[slot.index()].store(0);
  if (map::Origin *origins = slot.table->origins())
    report::recordFree(origins[slot.index()]);
  if (options->check_neighbours && isSmall && SECHEAP_UNLIKELY(hasStrayByte(slot)))
    heap::reportDamaged(map::Slot(slot), caller); // A copy, so that the slot can stay in registers.
  heap::erase(slot);
  neighbours.check(slot, caller);
  if (isSweeping() && isSmall && !slot.table->isInaccessible)
    if (const size_t bytes = heap::ownBytesOf(slot.slotSize); bytes != slot.table->wipedBytes)
      heap::zeroSparingly(slot.start, bytes);
  if (options->quarantine_kib != 0 && isSmall)
    putInQuarantine(*slot.table, slot.start, caller);
  else
    sweepOrMakeFree(slot);
}

// Apart from its caller, so that a sweep for room meets no frame in which an earlier call has left
// the address of its block.
SECHEAP_NOINLINE void *tryAllocate(const Request &request) {
  heap::Taken taken;
  if (SECHEAP_UNLIKELY(!heap::take(request, taken)))
    return nullptr;
  // Only this way do refills and discards come, which may have found one.
  if (const uintptr_t written = heap::takeWritten())
    heap::reportWritten(written, {"malloc"});
  return runAllocationSteps(taken, request);
}

void *allocate(const Request &request) {
  if (void *block = tryAllocate(request); SECHEAP_LIKELY(block) || heap::isBeyondHope(request.size))
    return block;
  if (isSweeping())
    sweepNow();
  runBetweenSweeps([](uintptr_t) { heap::makeRoom(); });
  return tryAllocate(request);
}

SECHEAP_INLINE bool startsSlot(void *block, map::Slot &slot) {
  return heap::startsSmall(addressOf(block), slot) && SECHEAP_LIKELY(slot.table->isSlab());
}

// False after a report that it is no block.
bool find(void *block, const Disposal &disposal, map::Slot &slot) {
  if (!(startsSlot(block, slot) && heap::isWhole(slot)) &&
      !heap::findOrReport(addressOf(block), disposal.caller, slot))
    return false;
  if (!matches(slot, disposal))
    reportMismatch(slot, disposal);
  return true;
}

void release(void *block, const Disposal &disposal) {
  map::Slot slot;
  do {
    if (!find(block, disposal, slot))
      return;
  } while (!heap::claim(slot));
  runFreeSteps(slot, Neighbours(slot), disposal.caller);
}

void *reallocate(void *block, size_t size, report::Caller caller) {
  map::Slot slot;
  if (!find(block, {caller}, slot))
    return nullptr;
  if (const uintptr_t resized = heap::resize(slot, size)) {
    if (map::Origin *origins = slot.table->origins())
      report::recordAllocation(origins[slot.index()]);
    return pointerTo(resized);
  }
  void *moved = allocate(heap::requestToMove(slot, size));
  if (!moved)
    return nullptr;
  os::libc->memcpy(moved, block, min(size, slot.blockSize));
  if (heap::claim(slot))
    runFreeSteps(slot, Neighbours(slot), caller);
  else
    release(block, {caller}); // Another thread has freed it meanwhile, which this reports.
  return moved;
}

size_t sizeOf(const void *block) {
  const map::Place place = map::describeBlock(addressOf(block));
  return place.kind == map::Place::Live && place.offset == 0 ? place.size : heap::kNoBlock;
}

void visitLocks(os::LockVisitor visit) {
  visitSweepLock(visit);
  heap::visitLocks(visit);
  os::visitSealLock(visit);
}

// A lone thread takes no lock: it may be forking from a signal handler that has interrupted the
// heap, and the marks of that must stay.
void beforeFork() {
  if (!os::isAlone()) {
    visitLocks(os::kLockEach);
    os::holdsEveryLock = true;
  }
  heap::prepareFork();
}

void afterFork(bool inChild) {
  if (inChild)
    heap::startForkedChild();
  if (!os::holdsEveryLock)
    return;
  os::holdsEveryLock = false;
  visitLocks(os::kUnlockEach);
}

SECHEAP_COLD void reportHandle(heap::Handle handle, report::Kind ifDestroyed,
                               report::Caller caller) {
  const bool wasHeap = heap::wasIsolated(handle);
  report::raise({wasHeap ? ifDestroyed : report::Kind::InvalidFree,
                 caller,
                 report::Access::None,
                 handle,
                 0,
                 {},
                 0,
                 wasHeap ? "the heap has been destroyed" : "not a heap from secheap_heap_create"});
}

} // namespace

heap::Allocator start() {
  heap::Demands demands = {};
  demands.keepsMarks = options->check_mismatch || options->check_neighbours;
  demands.keepsOrigins = options->track_origins != 0;
  demands.wipesSmall = options->zero_small;
  demands.wipes = options->zero_on_free;
  demands.leadsSmall = options->check_neighbours;
  demands.guardsEmpty = options->guard_empty;
  demands.holdsAddresses = options->sweep;
  demands.alwaysCloses = options->quarantine_kib != 0 || options->explain_faults;
  heap::start(demands);
  if (demands.keepsOrigins)
    report::startOrigins();
  if (isSweeping() && !startSweeps())
    heap::settings.value.demands.holdsAddresses = false;
  heap::FastPaths paths = heap::FastPaths::Plain;
  if (demands.leadsSmall || demands.keepsOrigins || demands.wipes || demands.guardsEmpty)
    paths = heap::FastPaths::WithSteps;
  else if (isSweeping() || options->quarantine_kib != 0 || demands.keepsMarks)
    paths = heap::FastPaths::WithStepsAtFree;
  // A free slot's marks are zero, which is what malloc would write.
  const auto newPaths = demands.keepsMarks ? heap::FastPaths::WithSteps : paths;
  return {allocate, release, reallocate, sizeOf, beforeFork, afterFork, paths, newPaths};
}

void *allocateQueued(size_t size, heap::Bucket bucket, map::Family family, bool zeroed) {
  heap::Taken taken;
  if (!heap::takeQueued(size, bucket, taken))
    return nullptr;
  return runAllocationSteps(taken, {size, heap::kMinAlignment, zeroed, family});
}

bool releaseSmall(void *block, const Disposal &disposal) {
  map::Slot slot;
  __builtin_prefetch(pointerTo(addressOf(block) - 1), 1); // While the lookup waits for the state.
  if (SECHEAP_UNLIKELY(!startsSlot(block, slot)))
    return false;
  __builtin_prefetch(pointerTo(slot.start + slot.blockSize), 1);
  const Neighbours neighbours(slot);
  if (SECHEAP_UNLIKELY(!heap::isWhole(slot) || !matches(slot, disposal) || !heap::claim(slot)))
    return false;
  heap::prefetchAround(slot.start);
  runFreeSteps(slot, neighbours, disposal.caller);
  return true;
}

void checkAtExit() {
  const report::Caller caller = {"exit"};
  if (settings->demands.leadsSmall)
    checkEveryBlock(caller);
  if (!settings->demands.wipes)
    return;
  uintptr_t written = heap::findWrittenAnywhere();
  for (heap::Arena *arena = nullptr; written == 0 && (arena = heap::arenaAfter(arena));)
    written = findWrittenInQuarantine(*arena);
  if (written != 0)
    heap::reportWritten(written, caller);
}

bool trim(bool fully, report::Caller caller) {
  for (heap::Arena *arena = nullptr; fully && (arena = heap::arenaAfter(arena));)
    emptyQuarantine(*arena, caller);
  if (isSweeping())
    sweepNow();
  return heap::trim();
}

heap::Arena *findIsolated(heap::Handle handle, report::Caller caller) {
  heap::Arena *arena = heap::findIsolated(handle);
  if (!arena)
    reportHandle(handle, report::Kind::HeapUseAfterFree, caller);
  return arena;
}

void destroyIsolated(heap::Handle handle) {
  const report::Caller caller = {"secheap_heap_destroy"};
  heap::Arena *arena = heap::closeIsolated(handle);
  if (!arena)
    return reportHandle(handle, report::Kind::DoubleFree, caller);
  emptyQuarantine(*arena, caller);
  runBetweenSweeps(heap::destroyIsolated, handle);
}

} // namespace secheap::defences
