#include "server/ledger.h"

namespace secheap::server {
namespace {

using map::kChunkSize;

constexpr size_t kGroup = map::kScanWidth;
constexpr size_t kMostDraws = 64;

// Of the index from chunks to slabs.
constexpr unsigned kLeafShift = 32;
constexpr size_t kRootEntries = size_t{1} << (map::kAddressBits - kLeafShift);
constexpr size_t kLeafEntries = size_t{1} << (kLeafShift - map::kChunkShift);

void queueIfDue(Slab &slab) {
  if (!slab.listing.isInUsed && slab.isWorthScan())
    slab.lane->pool.addUsed(slab);
}

} // namespace

// It has room for the widest pool from the start. What is not used is never touched.
LaneRecord *Ledger::openLane(heap::SizeClass sizeClass) {
  const heap::Entropy entropy = heap::entropyFor(heap::kSlotSizes[sizeClass], options.value);
  const heap::Entropy widest =
      entropy.slots == 1 ? heap::Entropy{options->entropy_bits, 1} : entropy;
  auto *lane = static_cast<LaneRecord *>(
      allocate(offsetof(LaneRecord, pool) + heap::Pool<Slab>::bytesFor(widest)));
  if (!lane)
    return nullptr;
  lane->older = newestLane;
  lane->sizeClass = sizeClass;
  lane->pool.start(entropy);
  return newestLane = lane;
}

Slab **Ledger::entryAt(uintptr_t address, bool makes) {
  if (!root && makes)
    root = static_cast<Slab ***>(allocate(kRootEntries * sizeof *root));
  if (!root || address >> map::kAddressBits != 0)
    return nullptr;
  Slab **&leaf = root[address >> kLeafShift];
  if (!leaf && makes)
    leaf = static_cast<Slab **>(allocate(kLeafEntries * sizeof(void *)));
  return leaf ? &leaf[(address >> map::kChunkShift) % kLeafEntries] : nullptr;
}

Verdict Ledger::checkVacant(uintptr_t from, uintptr_t to) {
  if (from == 0 || to > uint64_t{1} << map::kAddressBits)
    return Verdict::Garbled;
  for (uintptr_t chunk = from; chunk < to; chunk += kChunkSize) {
    Slab *const *entry = entryAt(chunk, true);
    if (!entry || *entry)
      return entry ? Verdict::Overlap : Verdict::NoMemory;
  }
  return Verdict::None;
}

void Ledger::assign(uintptr_t from, uintptr_t to, Slab *slab) {
  for (uintptr_t chunk = from; chunk < to; chunk += kChunkSize)
    *entryAt(chunk, false) = slab;
}

Verdict Ledger::enter(uintptr_t base, size_t bytes, heap::SizeClass sizeClass, Slab *&entered) {
  strikeLastFreed();
  if (const Verdict verdict = checkVacant(base, base + bytes); verdict != Verdict::None)
    return verdict;
  const size_t groups =
      sizeClass == heap::kNoClass ? 0 : heap::slotCountFor(heap::kSlotSizes[sizeClass]) / kGroup;
  entered = spare[sizeClass].popFront();
  if (!entered)
    entered = static_cast<Slab *>(allocate(sizeof(Slab) + groups * sizeof(SlotBits)));
  if (!entered)
    return Verdict::NoMemory;
  *entered = {};
  entered->base = base;
  entered->bytes = bytes;
  entered->slotCount = groups * kGroup;
  entered->sizeClass = sizeClass;
  assign(base, base + bytes, entered);
  return Verdict::None;
}

void Ledger::strike(Slab &slab) {
  assign(slab.base, slab.base + slab.bytes, nullptr);
  spare[slab.sizeClass].pushFront(&slab);
}

void Ledger::strikeLastFreed() {
  if (lastFreed)
    strike(*lastFreed);
  lastFreed = nullptr;
}

Verdict Ledger::addLarge(uintptr_t base, size_t bytes) {
  if (bytes == 0)
    return Verdict::Garbled;
  if (Slab *entered = nullptr; !lastFreed || lastFreed->base != base)
    return enter(base, bytes, heap::kNoClass, entered);
  const uintptr_t oldEnd = base + lastFreed->bytes;
  if (const Verdict verdict = checkVacant(oldEnd, base + bytes); verdict != Verdict::None)
    return verdict;
  assign(oldEnd, base + bytes, lastFreed);
  assign(base + bytes, oldEnd, nullptr);
  lastFreed->bytes = bytes;
  lastFreed = nullptr;
  return Verdict::None;
}

Verdict Ledger::openSlab(LaneRecord &lane, uintptr_t base, Slab *&opened) {
  const size_t slotSize = lane.slotSize();
  const size_t bytes = heap::slabBytesFor(slotSize);
  if (const Verdict verdict = enter(base, bytes, lane.sizeClass, opened); verdict != Verdict::None)
    return verdict;
  opened->lane = &lane;
  opened->slotSize = slotSize;
  opened->magic = map::magicFor(slotSize);
  opened->wasUsed = true;
  slabs.pushBack(opened);
  slabCount++;

  Replies &replies = *shared.replies;
  if (replies.slabsTo.load() == 0 || base / kChunkSize < replies.slabsFrom.load())
    replies.slabsFrom.store(base / kChunkSize);
  if ((base + bytes) / kChunkSize > replies.slabsTo.load())
    replies.slabsTo.store((base + bytes) / kChunkSize);

  lane.slabCount++;
  if (lane.pool.shortfall() != 0)
    lane.slabsToFill = lane.slabCount;
  if (lane.pool.shouldWiden(slotSize, lane.slabCount))
    lane.pool.start({floorLog2(lane.pool.width()) + 1, 1});
  return Verdict::None;
}

bool Ledger::describe(Slab &slab, uint32_t planes) {
  const size_t first = slab.described;
  slab.described += kSlotsPerMessage;
  const size_t whole = slab.bytes / slab.slotSize;
  const uint64_t inSlab = (uint64_t{1} << min(whole - min(whole, first), kSlotsPerMessage)) - 1;
  const SlotBits added = {planes & inSlab, planes >> kSlotsPerMessage & inSlab};
  SlotBits &bits = slab.bitsAt(first);
  if (first % kGroup == 0)
    bits = {};
  bits.free |= added.free << first % kGroup;
  bits.out |= added.out << first % kGroup;
  slab.usable += countBits(added.free | added.out);
  slab.freeCount += countBits(added.onlyFree());
  slab.freshCount += countBits(added.fresh());
  if (slab.isOpening())
    return false;
  queueIfDue(slab);
  if (slab.freshCount != 0)
    slab.lane->pool.addFresh(slab);
  return true;
}

Verdict Ledger::free(uintptr_t address) {
  Slab *const *entry = entryAt(address, false);
  if (!entry || !*entry || *entry == lastFreed)
    return Verdict::InvalidFree;
  Slab &slab = **entry;
  const size_t offset = address - slab.base;
  if (!slab.lane) {
    if (offset != 0)
      return Verdict::InvalidFree;
    strikeLastFreed();
    lastFreed = &slab;
    return Verdict::None;
  }
  const size_t index = offset * slab.magic >> map::kMagicShift;
  if (slab.isOpening() || index * slab.slotSize != offset)
    return Verdict::InvalidFree;
  const SlotBits &bits = slab.bitsAt(index);
  if (!(bits.onlyOut() & bitOf(index)))
    return bits.fresh() & bitOf(index) ? Verdict::InvalidFree : Verdict::DoubleFree;
  markFree(slab, index);
  return Verdict::None;
}

SECHEAP_INLINE void Ledger::markFree(Slab &slab, size_t index) {
  SlotBits &bits = slab.bitsAt(index);
  bits.free |= bitOf(index);
  bits.out &= ~bitOf(index);
  slab.freeCount++;
  slab.wasUsed = true;
  slab.isPurged = false;
  if (!slab.isEmpty() || !release(slab))
    queueIfDue(slab);
}

size_t Ledger::draw(LaneRecord &lane, Offer *out, size_t wanted, Random &random) {
  Slab::Slot slots[kMostDraws];
  const size_t count = lane.pool.draw(slots, min(wanted, kMostDraws), random);
  for (size_t i = 0; i < count; i++) {
    const auto [slab, index] = slots[i];
    slab->bitsAt(index).out |= bitOf(index);
    slab->wasUsed = true;
    out[i].place.store((slab->base + index * slab->slotSize) | (slab->states & Offer::kUntouched));
    out[i].state.store((slab->states & ~Offer::kUntouched) + index * sizeof(map::State));
  }
  return count;
}

void Ledger::drain(LaneRecord &lane) {
  lane.pool.drain([&](Slab::Slot slot) { markFree(*slot.slab, slot.index); });
}

// False if the client has too many orders waiting. A later audit then tries again.
bool Ledger::order(Order kind, uintptr_t from, uintptr_t to) const {
  const uint64_t first = alignUp(from, size_t{1} << kOrderUnitShift) >> kOrderUnitShift;
  const uint64_t end = to >> kOrderUnitShift;
  if (first >= end)
    return true;
  const uint32_t issued = shared.replies->ordersIssued.load();
  if (issued - shared.first->ordersDone.acquire() >= kOrderRing)
    return false;
  shared.replies->orders[issued % kOrderRing].store(
      Word::of(kind, end - first, first, kOrderLowBits).bits);
  shared.replies->ordersIssued.release(issued + 1);
  return true;
}

bool Ledger::release(Slab &slab) {
  if (!order(Order::Release, slab.base, slab.base + slab.bytes))
    return false;
  slab.lane->pool.remove(slab);
  slab.lane->slabCount--;
  slabs.remove(&slab);
  slabCount--;
  strike(slab);
  return true;
}

bool Ledger::purge(Slab &slab) const {
  uintptr_t from = slab.base;
  for (size_t first = 0; first < slab.slotCount; first += kGroup) {
    for (uint64_t out = slab.bitsAt(first).onlyOut(); out != 0; out &= out - 1) {
      const uintptr_t slot = slab.base + (first + __builtin_ctzll(out)) * slab.slotSize;
      if (!order(Order::Discard, from, slot))
        return false;
      from = slot + slab.slotSize;
    }
  }
  return order(Order::Discard, from, slab.base + slab.bytes);
}

void Ledger::audit(bool fully) {
  for (LaneRecord *lane = newestLane; lane; lane = lane->older) {
    if (lane->pool.shouldNarrow(lane->slotSize(), lane->slabCount)) {
      drain(*lane);
      lane->pool.start(heap::entropyFor(lane->slotSize(), options.value));
    }
  }
  for (size_t left = fully ? slabCount : min(slabCount, heap::kMostAudited); left != 0; left--) {
    Slab &slab = *slabs.popFront();
    slabs.pushBack(&slab);
    const bool isIdle = fully || !slab.wasUsed;
    slab.wasUsed = false;
    if (!isIdle || slab.isOpening())
      continue;
    if (slab.isEmpty())
      release(slab);
    else if (!slab.isPurged)
      slab.isPurged = purge(slab);
  }
}

} // namespace secheap::server
