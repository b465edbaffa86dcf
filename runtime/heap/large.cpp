#include "heap/large.h"

#include "heap/address_space.h"
#include "heap/guards.h"
#include "heap/large_cache.h"
#include "heap/pack.h"
#include "heap/supplier.h"
#include "map/freed_large.h"
#include "map/metadata.h"
#include "map/pieces.h"
#include "report/open_pages.h"

namespace secheap::heap {
namespace {

constexpr size_t kMostCanary = 8;
constexpr size_t kMostSize = size_t{1} << map::kMappedBits;

struct Large {
  Link<Large> link;
  Link<Large> leaving;
  Mapping mapping;
  size_t skew; // Of the block in its first page.
  size_t size;
  Pack *pack; // Null if it has a mapping of its own.
  Arena *home;
  bool isPageAligned;
  LargeEntry entry;
  map::SlotTable table;
  Atomic<uint8_t> marks;
  map::Origin origin;

  static Large &of(map::SlotTable &table) {
    return *pointerTo<Large>(addressOf(&table) - offsetof(Large, table));
  }
  uintptr_t start() const { return mapping.base + skew; }
};

os::Lock lock;
List<Large, &Large::link> liveBlocks;
List<Large, &Large::link> spareRecords;
Atomic<size_t> ownMappings;

size_t openBytesFor(size_t end) { return alignUp(max<size_t>(end, 1), os::pageSize()); }

// So that the block ends as near its guard page as its alignment allows. A tiny one that is here
// for its alignment gets 0.
size_t skewFor(const Request &request) {
  return alignDown(openBytesFor(request.size) - request.size, request.alignment) % os::pageSize();
}

bool ownMappingIsAffordable() { return ownMappings.load() < mostLargeMappings(); }

Large *takeRecord() {
  {
    const os::Locked locked(lock);
    if (Large *large = spareRecords.popFront())
      return large;
  }
  Large *large = map::allocateMetadata<Large>();
  if (!large)
    return nullptr;
  const size_t table = offsetof(Large, table);
  large->table.slotCount = 1;
  large->table.hasLeads = true;
  large->table.marksOffset = settings->demands.keepsMarks ? offsetof(Large, marks) - table : 0;
  large->table.originsOffset = settings->demands.keepsOrigins ? offsetof(Large, origin) - table : 0;
  return large;
}

bool place(Large &large, const Request &request, size_t &dirtyBytes) {
  const size_t open = openBytesFor(request.size);
  const bool mayPack = fitsInPack(open, request.alignment);
  large.pack = nullptr;
  dirtyBytes = 0;
  if (ownMappingIsAffordable() || !mayPack) {
    // Where growth beyond the mapping copies, a block that grows gets room to spare.
    const size_t spare = request.grown && settings->demands.holdsAddresses ? open / 2 : 0;
    if (takeCachedLarge(open, request, large.mapping, dirtyBytes) ||
        large.mapping.create(open, spare, request.alignment) ||
        (spare != 0 && large.mapping.create(open, 0, request.alignment))) {
      ownMappings.add(1);
      return true;
    }
  }
  return mayPack && (large.pack = takePacked(open, request.alignment, large.mapping, dirtyBytes));
}

void withdraw(Large &large) {
  if (settings->supplier)
    settings->supplier->dropLarge(large.entry);
}

void admit(Large &large, size_t size) {
  if (settings->supplier)
    settings->supplier->admitLarge(large.entry, large.mapping.base,
                                   openBytesFor(large.skew + size));
}

// Writes the table of a block that is not live, and returns the state that would make it so.
map::State describe(Large &large, size_t size, bool isNew) {
  const uintptr_t start = large.start();
  // Whatever lies before a skewed block must have no position. A huge block's origin moves in
  // steps, or each realloc of it would rewrite all its rows.
  const size_t reach = size + (large.skew == 0 ? map::kLeastLive : 0);
  const size_t end =
      reach - alignUp(reach - min(reach, map::kMostPosition), map::kMostPosition / 4);
  isNew |= large.table.first.load() != start || large.table.origin.load() != start + size - end;
  large.size = size;
  large.table.origin.store(start + size - end);
  large.table.first.store(start);
  large.table.slotSize.store(min(size + kMostCanary, openBytesFor(large.skew + size) - large.skew));
  if (isNew)
    map::assign(large.mapping.base, large.mapping.capacity, &large.table);
  return static_cast<map::State>(end);
}

template <class IsWanted> void releaseEach(IsWanted isWanted) {
  List<Large, &Large::leaving> found;
  {
    const os::Locked locked(lock);
    liveBlocks.forEach([&](Large &large) {
      if (isWanted(large, map::slotIn(large.table, 0))) {
        large.table.stateZero.release(map::kFree);
        found.pushBack(&large);
      }
    });
  }
  while (Large *large = found.popFront())
    releaseLarge(large->table);
}

} // namespace

bool takeLarge(const Request &request, Taken &taken) {
  Large *large = max(request.size, request.alignment) > kMostSize ? nullptr : takeRecord();
  if (!large)
    return false;
  if (!place(*large, request, taken.dirtyBytes)) {
    const os::Locked locked(lock);
    spareRecords.pushFront(large);
    return false;
  }
  large->skew = skewFor(request);
  large->home = request.home;
  large->isPageAligned = request.alignment >= os::pageSize();
  admit(*large, request.size);
  noteInUse(large->mapping.touched);
  large->table.stateZero.store(map::kDrawn);
  taken.slot = {large->start(), &large->table.stateZero};
  taken.liveState = describe(*large, request.size, true);
  taken.slotSize = large->table.slotSize.load();
  taken.wipedBytes = 0;
  if (report::hasOpenedPages()) // A stray write may have reached pages that were never used.
    taken.dirtyBytes = SIZE_MAX;
  taken.dirtyBytes = min(taken.dirtyBytes - min(taken.dirtyBytes, large->skew), request.size);
  const os::Locked locked(lock);
  liveBlocks.pushBack(large);
  return true;
}

uintptr_t resizeLarge(const map::Slot &slot, size_t size) {
  Large &large = Large::of(*slot.table);
  Mapping &mapping = large.mapping;
  const size_t open = openBytesFor(large.skew + min(size, kMostSize));
  if (size > kMostSize || (settings->demands.holdsAddresses && open >= mapping.capacity))
    return 0;
  // Claimed, so that a racing free is reported instead of unmapping the block under us. The lock
  // waits for whoever is reading its canary.
  if (const os::Locked locked(lock); !claim(slot))
    return 0;
  const Mapping was = mapping;
  if (needsCanary(slot))
    canaryOf(slot).erase();
  bool isResized = true;
  if (open != openBytesFor(large.skew + large.size)) {
    withdraw(large);
    if (open > mapping.open || size < large.size)
      isResized = large.pack ? resizePacked(mapping, open) : mapping.resize(open);
    size = isResized ? size : large.size;
    admit(large, size);
  }
  if (mapping.base != was.base)
    map::rememberFreedLarge(slot.start, slot.blockSize, large.origin);
  const map::State live = describe(large, size, mapping.capacity > was.capacity);
  if (const size_t slotSize = large.table.slotSize.load(); slotSize != size)
    Canary(large.start(), size, slotSize).writeAfterData();
  Lead(large.table, large.start()).write();
  slot.record->release(live);
  if (mapping.touched > was.touched)
    noteInUse(mapping.touched - was.touched);
  else if (mapping.touched < was.touched)
    noteUnused(was.touched - mapping.touched);
  return isResized ? large.start() : 0;
}

void releaseLarge(map::SlotTable &table) {
  SECHEAP_ASSERT(!table.isSlab() && table.stateZero.load() == map::kFree);
  Large &large = Large::of(table);
  withdraw(large);
  {
    const os::Locked locked(lock);
    liveBlocks.remove(&large);
  }
  map::rememberFreedLarge(large.start(), large.size, large.origin);
  if (large.pack) {
    releasePacked(*large.pack, large.mapping);
  } else {
    cacheOrUnmap(large.mapping, !large.isPageAligned);
    ownMappings.subtract(1);
  }
  noteUnused(large.mapping.touched);
  const os::Locked locked(lock);
  spareRecords.pushBack(&large);
}

void releaseLargeOf(const Arena *home) {
  releaseEach([&](const Large &large, map::Slot slot) {
    if (large.home != home || !(slot = map::join(slot)).live() || !claim(slot))
      return false;
    erase(slot);
    return true;
  });
}

void releaseUnswept() {
  releaseEach([](const Large &large, const map::Slot &slot) {
    const Mapping &mapping = large.mapping;
    return map::awaitsSweep(slot.state) && !large.pack &&
           forsake({mapping.base, mapping.base + mapping.capacity});
  });
}

void emptyLarge(map::SlotTable &table) {
  const Large &large = Large::of(table);
  map::rememberFreedLarge(large.start(), large.size, large.origin);
  // Its state is about to be a small number for long, which must be the end of no position.
  table.origin.store(large.mapping.base - map::kLeastLive);
  map::assign(large.mapping.base, large.mapping.capacity, &table);
  // A new mapping ends any lock or advice too. Locked memory cannot be discarded.
  if (!large.pack && os::replace(large.mapping.base, large.mapping.open))
    return;
  if (!os::discard(large.mapping.base, large.mapping.open))
    zeroSparingly(large.mapping.base, large.mapping.open);
  if (!large.pack)
    os::protect(large.mapping.base, large.mapping.open, os::Protection::None);
}

Arena *homeOfLarge(map::SlotTable &table) { return Large::of(table).home; }

LargeEntry entryOfLarge(map::SlotTable &table) { return Large::of(table).entry; }

void forEachLarge(void (*visit)(map::SlotTable &, void *), void *context) {
  const os::Locked locked(lock);
  liveBlocks.forEach([&](Large &large) { visit(large.table, context); });
}

void visitLargeLock(os::LockVisitor visit) { visit(lock); }

} // namespace secheap::heap
