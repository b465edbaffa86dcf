#include "heap/heap.h"

#include "heap/address_space.h"
#include "heap/arena_choice.h"
#include "heap/guards.h"
#include "heap/isolated.h"
#include "heap/large.h"
#include "heap/large_cache.h"
#include "heap/pack.h"
#include "heap/reclaim.h"
#include "heap/supplier.h"
#include "heap/thread_cache.h"
#include "map/metadata.h"
#include "map/objects.h"
#include "map/pieces.h"

namespace secheap::heap {
namespace {

// Below the kernel's own choices, so that the two never meet, and near them, so that it suits any
// width of address. It stays random when the kernel's randomization is off. Large blocks lie in
// between, so narrow addresses give a greater share to that distance.
uintptr_t randomAddressBelow(uintptr_t kernelChoice) {
  const uintptr_t least = clamp(32 * kKiB * kMiB, kernelChoice / 512, kernelChoice / 16);
  const uintptr_t distance = least + randomBelow(2 * least);
  return alignDown(kernelChoice - distance, map::kChunkSize);
}

Shape makeShape(SizeClass sizeClass, const Demands &demands) {
  const size_t slotSize = kSlotSizes[sizeClass];
  size_t wiped = ownBytesOf(slotSize);
  if (!demands.wipes)
    wiped = demands.wipesSmall && mayHoldWiped(sizeClass) ? min(wiped, kMostWipedSlot) : 0;
  return {static_cast<uint32_t>(slotSize), static_cast<uint32_t>(slabBytesFor(slotSize) - 1),
          static_cast<uint32_t>(wiped)};
}

bool drawSlot(const Request &request, SizeClass sizeClass, Draw &slot, Shape &shape) {
  const bool isExact = request.alignment > kMinAlignment;
  if (request.home)
    return request.home->drawOne(sizeClass, isExact, slot, shape);
  const Lane lane = laneOf(request.bucket, sizeClass);
  if (settings->supplier && settings->supplier->draw(lane, isExact, slot, shape))
    return slot.address != 0;
  return drawOrRefill(lane, isExact, slot, shape);
}

} // namespace

SECHEAP_SEALED os::Sealed<Settings> settings = {};

void start(const Demands &demands) {
  Settings &made = settings.value;
  made.demands = demands;
  for (SizeClass each = 0; each < kClassCount; each++)
    made.shapes[each] = makeShape(each, demands);
  made.clock.open();

  const uintptr_t kernelChoice = startSecrets(made);
  made.pointerBuckets = options->type_buckets;
  made.anchor = randomAddressBelow(kernelChoice);
  made.largeSpan = (kernelChoice - made.anchor) / 4 * 3;
  made.mostMappings = findMostMappings();
  // Regions go no lower than half of the anchor, so no record comes to lie in a gap between them.
  map::placeMetadataAt(randomAddressBelow(made.anchor / 4));
  startArenaChoice();
  startThreadCaches();
  if (demands.guardsEmpty)
    made.emptyBlocks = Arena::create(Arena::Use::Inaccessible);
}

uintptr_t randomAddress() { return randomAddressBelow(settings->anchor); }

bool take(const Request &request, Taken &taken) {
  const size_t padded = paddedSize(request.size);
  const SizeClass sizeClass = request.grown && padded < kLargeSize
                                  ? grownClassOf(padded)
                                  : alignedClassOf(padded, request.alignment);
  if (sizeClass == kNoClass) {
    decayIfDue();
    return takeLarge(request, taken);
  }
  Shape shape;
  if (Arena *arena = request.size == 0 && !request.home ? settings->emptyBlocks : nullptr) {
    if (!arena->drawOne(laneOf(request.bucket, sizeClass), true, taken.slot, shape))
      return false;
    taken = {taken.slot, 0, liveStateFor(taken.slot.address, 0, shape), 0, 0};
    return true;
  }
  if (!drawSlot(request, sizeClass, taken.slot, shape))
    return false;
  describeSmall(taken, request.size, shape);
  return true;
}

void *activateWritten(Draw slot, size_t size) {
  const Shape shape = shapeOf(Slab::of(*map::tableAt(slot.address)).sizeClass);
  reportWrittenIn(slot.address, shape.wipedBytes, {"malloc"});
  return activateWiped(slot, size, shape);
}

bool isBeyondHope(size_t size) { return size / 8 > gauges.mappedBytes.load(); }

void makeRoom() {
  releaseUnswept();
  trim();
  unmapFreeRuns();
}

uintptr_t resize(const map::Slot &slot, size_t size) {
  if (!slot.table->isSlab())
    return size < kLargeSize ? 0 : resizeLarge(slot, size);
  if (!staysInSlot(slot, size) || paddedSize(size) >= slot.slotSize || slot.table->isInaccessible ||
      !resizeSmall(slot, size))
    return 0;
  return slot.start;
}

Request requestToMove(const map::Slot &slot, size_t size) {
  Request request = {size};
  request.grown = size > slot.blockSize;
  if (slot.table->isSlab()) {
    const Slab &slab = Slab::of(*slot.table);
    request.bucket = slab.bucket;
    request.home = slab.table.bucket == kIsolatedBucket ? slab.arena.load() : nullptr;
  } else {
    request.home = homeOfLarge(*slot.table);
  }
  return request;
}

void makeFreeSlowly(map::SlotTable &table, Draw slot) {
  if (settings->supplier && isOnLoan(&table) && settings->supplier->giveBack(slot))
    return;
  slot.record->release(map::kFree);
  if (table.isSlab())
    return countFree(table);
  releaseLarge(table);
  decayIfDue();
}

void populate() {
  if (!settings->hasMarkers)
    return;
  forEachTable([](map::SlotTable &table) {
    if (table.isSlab())
      Slab::of(table).run->populate();
    else
      os::populate(alignDown(table.startOf(0), os::pageSize()),
                   table.startOf(0) % os::pageSize() + table.slotSize.load());
  });
  populateFreeRuns();
}

void releaseHeld(map::SlotTable &table, size_t first, uint64_t slots) {
  const bool isPlain = table.isSlab() && !isOnLoan(&table);
  for (; slots != 0; slots &= slots - 1) {
    const size_t index = first + __builtin_ctzll(slots);
    Atomic<map::State> &record = table.states()[index];
    SECHEAP_ASSERT(record.load() == map::kAwaitsSweep);
    record.release(isPlain ? map::kFree : map::kClaimed);
    if (SECHEAP_UNLIKELY(!isPlain))
      makeFreeSlowly(table, {table.startOf(index), &record});
  }
}

void reviewSwept(map::SlotTable &table) {
  Slab &slab = Slab::of(table);
  if (Arena *arena = slab.arena.acquire())
    arena->reviewSwept(slab);
}

size_t shedHeld() {
  size_t slabs = 0;
  for (Arena *arena = Arena::first(); arena; arena = arena->next())
    slabs += arena->shedHeld();
  return slabs * 2 * kKiB;
}

void beginThinning() {
  for (Arena *arena = Arena::first(); arena; arena = arena->next())
    arena->beginThinning();
}

bool thin() {
  const Deadline deadline = Deadline::soon();
  for (Arena *arena = Arena::first(); arena; arena = arena->next())
    if (!arena->thin(deadline))
      return false;
  return true;
}

void forEachTable(void (*visit)(map::SlotTable &, void *), void *context) {
  for (Arena *arena = Arena::first(); arena; arena = arena->next())
    arena->forEachSlab([&](Slab &slab) { visit(slab.table, context); });
  forEachLarge(visit, context);
}

uintptr_t findWrittenAnywhere() {
  uintptr_t found = takeWritten();
  for (Arena *arena = Arena::first(); arena; arena = arena->next())
    arena->forEachSlab([&](Slab &slab) { found = found != 0 ? found : slab.findWritten(); });
  return found != 0 ? found : findWrittenInRuns();
}

Annex &annexOf(Arena &arena) { return arena.annex; }

Arena &arenaOf(map::SlotTable &slab) { return *Slab::of(slab).arena.load(); }

Arena *arenaAfter(const Arena *arena) { return arena ? arena->next() : Arena::first(); }

void visitLocks(os::LockVisitor visit) {
  visitThreadCacheLock(visit);
  visitArenaChoiceLock(visit);
  visitIsolatedLock(visit);
  if (settings->supplier)
    settings->supplier->visitLocks(visit);
  Arena::visitLocks(visit);
  visitLargeLock(visit);
  visitLargeCacheLock(visit);
  visitPackLock(visit);
  visitSlabLock(visit);
  visitRunLock(visit);
  visitGuardLock(visit);
  visitAddressSpaceLock(visit);
  visitSeedLock(visit);
  map::visitPieceLock(visit);
  map::visitObjectLock(visit);
  map::visitRootLock(visit);
  map::visitMetadataLock(visit);
}

void prepareFork() { advanceSeed(); }

void startForkedChild() {
  startChildSeed();
  inheritFences();
  abandonThreadCaches();
}

} // namespace secheap::heap
