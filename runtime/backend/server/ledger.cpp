#include "backend/server/ledger.h"

#include "heap/draw.h"

namespace secheap::backend::server {
namespace {

using map::kChunkSize;

constexpr size_t kGroup = heap::kWideScan;
constexpr size_t kMostAudited = 1024;

constexpr uint64_t bitOf(size_t index) { return uint64_t{1} << index % kGroup; }

void queueIfDue(Shelf &shelf) {
  if (shelf.stage != Shelf::Stage::Parked ||
      shelf.freeCount < heap::scanThresholdFor(shelf.slotSize, shelf.usable))
    return;
  shelf.stage = Shelf::Stage::Queued;
  shelf.cursor = 0;
  shelf.stock->queued.pushFront(&shelf);
}

// Moves the slots that `select` picks to the pool's side, from `group` on. Returns how many.
size_t take(Shelf &shelf, uint64_t (SlotBits::*select)() const, uint32_t &group, Stock::Slot *out,
            size_t wanted) {
  size_t taken = 0;
  for (; group < shelf.groups; group++) {
    SlotBits &bits = shelf.bits()[group];
    for (uint64_t found = (bits.*select)(); found != 0; found &= found - 1) {
      if (taken == wanted)
        return taken;
      bits.free &= ~(found & -found);
      bits.out &= ~(found & -found);
      out[taken++] = {&shelf, group * kGroup + __builtin_ctzll(found)};
    }
  }
  return taken;
}

// Used slots come before new ones, which keeps the heap small and warm.
size_t gather(Stock &stock, Stock::Slot *out, size_t wanted) {
  size_t taken = 0;
  while (taken < wanted) {
    if (Shelf *used = stock.queued.front()) {
      const size_t count =
          take(*used, &SlotBits::onlyFree, used->cursor, out + taken, wanted - taken);
      taken += count;
      used->freeCount -= count;
      if (used->cursor == used->groups) {
        stock.queued.remove(used);
        used->stage = Shelf::Stage::Parked;
        queueIfDue(*used);
      }
    } else if (Shelf *fresh = stock.fresh.front()) {
      uint32_t group = 0;
      const size_t count = take(*fresh, &SlotBits::fresh, group, out + taken, wanted - taken);
      taken += count;
      if ((fresh->freshCount -= count) == 0)
        stock.fresh.remove(fresh);
    } else {
      break;
    }
  }
  return taken;
}

} // namespace

Stock *Ledger::makeStock(heap::SizeClass sizeClass) {
  const uint32_t capacity = uint32_t{1} << heap::settings->entropyBits[sizeClass];
  auto *stock = static_cast<Stock *>(allocate(sizeof(Stock) + capacity * sizeof(Stock::Slot)));
  if (stock) {
    stock->sizeClass = sizeClass;
    stock->capacity = capacity;
  }
  return stock;
}

Shelf **Ledger::entryAt(uintptr_t address, bool makes) {
  if (!root && makes)
    root = static_cast<Shelf ***>(allocate(map::kRootEntries * sizeof *root));
  if (!root || address >> map::kAddressBits != 0)
    return nullptr;
  Shelf **&leaf = root[address >> map::kLeafShift];
  if (!leaf && makes)
    leaf = static_cast<Shelf **>(allocate(map::kLeafEntries * sizeof(void *)));
  return leaf ? &leaf[(address >> map::kChunkShift) % map::kLeafEntries] : nullptr;
}

Verdict Ledger::enter(uintptr_t base, size_t bytes, heap::SizeClass sizeClass, Shelf *&entered) {
  if (base == 0 || bytes == 0 || base + bytes > uint64_t{1} << map::kAddressBits)
    return Verdict::Garbled;
  for (uintptr_t chunk = base; chunk < base + bytes; chunk += kChunkSize) {
    Shelf *const *entry = entryAt(chunk, true);
    if (!entry || *entry)
      return entry ? Verdict::Overlap : Verdict::NoMemory;
  }
  const size_t groups =
      sizeClass == heap::kNoClass ? 0 : heap::stateCountFor(heap::kSlotSizes[sizeClass]) / kGroup;
  entered = spare[sizeClass].popFront();
  if (!entered)
    entered = static_cast<Shelf *>(allocate(sizeof(Shelf) + groups * sizeof(SlotBits)));
  if (!entered)
    return Verdict::NoMemory;
  *entered = {};
  entered->base = base;
  entered->bytes = bytes;
  entered->groups = groups;
  entered->sizeClass = sizeClass;
  for (uintptr_t chunk = base; chunk < base + bytes; chunk += kChunkSize)
    *entryAt(chunk, false) = entered;
  return Verdict::None;
}

void Ledger::strike(Shelf &shelf) {
  for (size_t offset = 0; offset < shelf.bytes; offset += kChunkSize)
    *entryAt(shelf.base + offset, false) = nullptr;
  spare[shelf.sizeClass].pushFront(&shelf);
}

Verdict Ledger::addLarge(uintptr_t base, size_t bytes) {
  Shelf *entered = nullptr;
  return enter(base, bytes, heap::kNoClass, entered);
}

Verdict Ledger::openSlab(Stock &stock, uintptr_t base, Shelf *&opened) {
  const size_t slotSize = heap::kSlotSizes[stock.sizeClass];
  const Verdict verdict = enter(base, heap::slabBytesFor(slotSize), stock.sizeClass, opened);
  if (verdict == Verdict::None) {
    opened->stock = &stock;
    opened->slotSize = slotSize;
    opened->reciprocal = map::reciprocalOf(slotSize);
    opened->wasUsed = true;
    slabs.pushBack(opened);
    slabCount++;
  }
  return verdict;
}

bool Ledger::describe(Shelf &shelf, uint32_t planes) {
  const size_t first = shelf.cursor++ * kSlotsPerMessage;
  const size_t whole = shelf.bytes / shelf.slotSize;
  const uint64_t inSlab = (uint64_t{1} << min(whole - min(whole, first), kSlotsPerMessage)) - 1;
  const SlotBits added = {planes & inSlab, planes >> kSlotsPerMessage & inSlab};
  SlotBits &bits = shelf.bits()[first / kGroup];
  if (first % kGroup == 0)
    bits = {};
  bits.free |= added.free << first % kGroup;
  bits.out |= added.out << first % kGroup;
  shelf.usable += countBits(added.free | added.out);
  shelf.freeCount += countBits(added.onlyFree());
  shelf.freshCount += countBits(added.fresh());
  if (first + kSlotsPerMessage < shelf.groups * kGroup)
    return false;
  shelf.stage = Shelf::Stage::Parked;
  queueIfDue(shelf);
  if (shelf.freshCount != 0)
    shelf.stock->fresh.pushBack(&shelf);
  return true;
}

Verdict Ledger::free(uintptr_t address) {
  Shelf *const *entry = entryAt(address, false);
  if (!entry || !*entry)
    return Verdict::InvalidFree;
  Shelf &shelf = **entry;
  const size_t offset = address - shelf.base;
  if (!shelf.stock && offset == 0) {
    strike(shelf);
    return Verdict::None;
  }
  const size_t index = offset * shelf.reciprocal >> map::kReciprocalShift;
  if (shelf.stage == Shelf::Stage::Opening || index * shelf.slotSize != offset)
    return Verdict::InvalidFree;
  const SlotBits &bits = shelf.bits()[index / kGroup];
  if (!(bits.onlyOut() & bitOf(index)))
    return bits.fresh() & bitOf(index) ? Verdict::InvalidFree : Verdict::DoubleFree;
  if (shelf.slotSize >= heap::kLeastSpacious)
    order(Order::DiscardIfDue, address, address + shelf.slotSize);
  markFree(shelf, index);
  return Verdict::None;
}

SECHEAP_INLINE void Ledger::markFree(Shelf &shelf, size_t index) {
  SlotBits &bits = shelf.bits()[index / kGroup];
  bits.free |= bitOf(index);
  bits.out &= ~bitOf(index);
  shelf.freeCount++;
  shelf.wasUsed = true;
  shelf.isPurged = false;
  if (!shelf.isEmpty() || !release(shelf))
    queueIfDue(shelf);
}

size_t Ledger::draw(Stock &stock, uint64_t *out, size_t wanted, Random &random) {
  stock.filled += gather(stock, stock.pool() + stock.filled, stock.capacity - stock.filled);
  if (stock.filled < stock.capacity)
    return 0;
  Stock::Slot slots[kMostDraws];
  const size_t count = gather(stock, slots, min(wanted, kMostDraws));
  heap::drawThrough(stock.pool(), stock.capacity, slots, count, random);
  for (size_t i = 0; i < count; i++) {
    const auto [shelf, index] = slots[i];
    shelf->bits()[index / kGroup].out |= bitOf(index);
    shelf->wasUsed = true;
    out[i] = (shelf->base + index * shelf->slotSize) | index << map::kAddressBits;
  }
  return count;
}

void Ledger::drain(Stock &stock) {
  while (stock.filled != 0) {
    const Stock::Slot slot = stock.pool()[--stock.filled];
    markFree(*slot.shelf, slot.index);
  }
}

// False if the client has too many orders waiting. A later audit then tries again.
bool Ledger::order(Order kind, uintptr_t from, uintptr_t to) const {
  const uint64_t first = alignUp(from, size_t{1} << kOrderUnitShift) >> kOrderUnitShift;
  const uint64_t end = to >> kOrderUnitShift;
  if (first >= end)
    return true;
  const uint32_t issued = shared.board->ordersIssued.load();
  if (issued - shared.first->ordersDone.acquire() >= kOrderRing)
    return false;
  shared.board->orders[issued % kOrderRing].store(
      Word::of(kind, end - first, first, kOrderLowBits).bits);
  shared.board->ordersIssued.release(issued + 1);
  return true;
}

bool Ledger::release(Shelf &shelf) {
  if (!order(Order::Release, shelf.base, shelf.base + shelf.bytes))
    return false;
  if (shelf.stage == Shelf::Stage::Queued)
    shelf.stock->queued.remove(&shelf);
  if (shelf.freshCount != 0)
    shelf.stock->fresh.remove(&shelf);
  slabs.remove(&shelf);
  slabCount--;
  strike(shelf);
  return true;
}

bool Ledger::purge(Shelf &shelf) const {
  uintptr_t from = shelf.base;
  for (size_t group = 0; group < shelf.groups; group++) {
    for (uint64_t out = shelf.bits()[group].onlyOut(); out != 0; out &= out - 1) {
      const uintptr_t slot = shelf.base + (group * kGroup + __builtin_ctzll(out)) * shelf.slotSize;
      if (!order(Order::Discard, from, slot))
        return false;
      from = slot + shelf.slotSize;
    }
  }
  return order(Order::Discard, from, shelf.base + shelf.bytes);
}

void Ledger::audit(bool fully) {
  for (size_t left = fully ? slabCount : min(slabCount, kMostAudited); left != 0; left--) {
    Shelf &shelf = *slabs.popFront();
    slabs.pushBack(&shelf);
    const bool isIdle = fully || !shelf.wasUsed;
    shelf.wasUsed = false;
    if (!isIdle || shelf.stage == Shelf::Stage::Opening)
      continue;
    if (shelf.isEmpty())
      release(shelf);
    else if (!shelf.isPurged)
      shelf.isPurged = purge(shelf);
  }
}

} // namespace secheap::backend::server
