#include "heap/large.h"

#include "heap/large_cache.h"
#include "heap/pack.h"
#include "heap/supplier.h"
#include "map/freed_large.h"
#include "map/metadata.h"

namespace secheap::heap {
namespace {

constexpr size_t kSlack = 8; // Room for a whole canary.
constexpr size_t kMostSize = size_t{1} << map::kMappedBits;

struct Large {
  Link<Large> link;
  Link<Large> leaving;
  Mapping mapping;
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
  size_t size() const { return table.slotSize.load() - kSlack; }
  Canary canary() const { return {mapping.base, size(), size() + kSlack}; }
};

os::Lock lock;
List<Large, &Large::link> liveBlocks;
List<Large, &Large::link> spareRecords;
Atomic<size_t> ownMappings;

size_t openBytesFor(size_t size) { return alignUp(size + kSlack, os::pageSize()); }

// Each costs two mappings. Where slabs need fences too, those get most of the budget.
bool ownMappingIsAffordable() { return ownMappings.load() < (settings->hasMarkers ? 1536 : 448); }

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
    settings->supplier->admitLarge(large.entry, large.mapping.base, size + kSlack);
}

// Writes the table of a block that is not live, and returns the state that would make it so.
map::State describe(Large &large, size_t size, bool isNew) {
  const uintptr_t base = large.mapping.base;
  // A huge block's origin moves in steps, or each realloc of it would rewrite all its rows.
  const size_t reach = size + map::kLeastLive;
  const size_t end =
      reach - alignUp(reach - min(reach, map::kMostPosition), map::kMostPosition / 4);
  isNew |= large.table.first.load() != base || large.table.origin.load() != base + size - end;
  large.table.origin.store(base + size - end);
  large.table.first.store(base);
  large.table.slotSize.store(size + kSlack);
  if (isNew)
    map::assign(base, large.mapping.capacity, &large.table);
  return static_cast<map::State>(end);
}

template <class Claim> void releaseEach(Claim claim) {
  List<Large, &Large::leaving> found;
  {
    const os::Locked locked(lock);
    for (Large *large = liveBlocks.front(); large; large = decltype(liveBlocks)::after(large))
      if (const map::State state = large->table.stateZero.load();
          claim(*large, state) && large->table.stateZero.compareAndSwap(state, map::kFree))
        found.pushBack(large);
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
  large->home = request.home;
  large->isPageAligned = request.alignment >= os::pageSize();
  admit(*large, request.size);
  noteInUse(large->mapping.touched);
  large->table.stateZero.store(map::kDrawn);
  taken.slot = {large->mapping.base, &large->table.stateZero};
  taken.isSmall = false;
  taken.slotSize = request.size + kSlack;
  taken.liveState = describe(*large, request.size, true);
  const os::Locked locked(lock);
  liveBlocks.pushBack(large);
  return true;
}

uintptr_t resizeLarge(const map::Slot &slot, size_t size) {
  Large &large = Large::of(*slot.table);
  Mapping &mapping = large.mapping;
  const size_t open = openBytesFor(min(size, kMostSize));
  if (size > kMostSize || (settings->demands.holdsAddresses && open >= mapping.capacity))
    return 0;
  // Claimed, so that a racing free is reported instead of unmapping the block under us. The lock
  // waits for whoever is reading its canary.
  if (const os::Locked locked(lock); !claim(slot, map::kHeld))
    return 0;
  const Mapping was = mapping;
  large.canary().erase();
  bool isResized = true;
  if (open != openBytesFor(large.size())) {
    withdraw(large);
    if (open > mapping.open || size < large.size())
      isResized = large.pack ? resizePacked(mapping, open) : mapping.resize(open);
    size = isResized ? size : large.size();
    admit(large, size);
  }
  const map::State live = describe(large, size, mapping.capacity > was.capacity);
  large.canary().write();
  slot.record->release(live);
  if (mapping.touched > was.touched)
    noteInUse(mapping.touched - was.touched);
  else if (mapping.touched < was.touched)
    noteUnused(was.touched - mapping.touched);
  return isResized ? mapping.base : 0;
}

void releaseLarge(map::SlotTable &table) {
  SECHEAP_ASSERT(!table.isSlab() && table.stateZero.load() == map::kFree);
  Large &large = Large::of(table);
  withdraw(large);
  {
    const os::Locked locked(lock);
    liveBlocks.remove(&large);
  }
  map::rememberFreedLarge(large.mapping.base, large.size(), large.origin);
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
  releaseEach(
      [&](Large &large, map::State state) { return large.home == home && map::isLive(state); });
}

void releaseSweptLarge() {
  releaseEach([](Large &, map::State state) { return state == map::kSwept; });
}

void emptyLarge(map::SlotTable &table) {
  const Large &large = Large::of(table);
  map::rememberFreedLarge(large.mapping.base, large.size(), large.origin);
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
  for (Large *large = liveBlocks.front(); large; large = decltype(liveBlocks)::after(large))
    visit(large->table, context);
}

void visitLargeLock(os::LockVisitor visit) { visit(lock); }

} // namespace secheap::heap
