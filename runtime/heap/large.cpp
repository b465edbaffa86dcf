#include "heap/large.h"

#include "heap/canary.h"
#include "heap/guards.h"
#include "heap/large_mapping.h"
#include "heap/reclaim.h"
#include "heap/zero.h"
#include "map/freed_large.h"
#include "map/metadata.h"

namespace secheap::heap {
namespace {

constexpr map::State kSlack = 8; // Room for a whole canary.
constexpr size_t kMostSize = size_t{1} << map::kAddressBits;

struct Large {
  Link<Large> link;
  Link<Large> leaving;
  Mapping mapping;
  Run *run; // Only if the block is crowded.
  Arena *home;
  // The program may then have locked its pages or given advice on them, which would move with them.
  bool isPageAligned;
  LargeEntry entry;
  map::SingleSlotTable table;

  static Large &of(map::SlotTable *table) {
    return *pointerTo<Large>(addressOf(table) - offsetof(Large, table));
  }
  size_t size() const { return table.header.slotSize.load() - kSlack; }
  Canary canary() const { return {mapping.base, size(), size() + kSlack}; }
};

os::Lock lock;
List<Large, &Large::link> liveBlocks;
List<Large, &Large::link> spareRecords;
Atomic<size_t> ownMappings;
RunStore crowdedRuns;

size_t openBytesFor(size_t size) { return alignUp(size + kSlack, os::pageSize()); }

// Each costs two mappings. Where slabs need fences too, those get most of the budget.
bool ownMappingIsAffordable() { return ownMappings.load() < (settings->hasMarkers ? 1536 : 448); }

void markGuard(uintptr_t address, size_t bytes) {
  if (!settings->hasMarkers || !os::installMarkers(address, bytes))
    countMissingGuard();
}

// A run's size, or more than kMostRunBytes if none will do.
size_t crowdedBytesFor(size_t open, size_t alignment) {
  return runBytesFor(open + os::pageSize() + max(alignment, map::kChunkSize) - map::kChunkSize);
}

bool crowd(Large &large, size_t open, size_t alignment, bool &clean) {
  Run *run = crowdedRuns.take(crowdedBytesFor(open, alignment));
  if (!run)
    return false;
  if (run->guarded && !os::removeMarkers(run->base, run->bytes)) {
    crowdedRuns.give(run);
    return false;
  }
  const uintptr_t base = alignUp(run->base, alignment);
  large.run = run;
  large.mapping = {base, open, run->base + run->bytes - base};
  run->guarded = settings->hasMarkers;
  markGuard(base + open, os::pageSize());
  clean = run->zeroed;
  return true;
}

void releaseCrowded(Run *run) {
  const bool marked = settings->hasMarkers && os::installMarkers(run->base, run->bytes);
  if (!marked)
    countMissingGuard();
  run->zeroed = marked || os::discard(run->base, run->bytes);
  crowdedRuns.give(run);
}

bool resizeCrowded(Large &large, size_t open) {
  Mapping &mapping = large.mapping;
  if (open + os::pageSize() > mapping.capacity || open < mapping.capacity / 2 ||
      (large.run->guarded && !os::removeMarkers(mapping.base + mapping.open, os::pageSize())))
    return false;
  mapping.open = open;
  markGuard(mapping.base + open, os::pageSize());
  return true;
}

void withdraw(Large &large) {
  if (settings->keeper)
    settings->keeper->dropLarge(large.entry);
}

void admit(Large &large, size_t size) {
  if (settings->keeper)
    settings->keeper->admitLarge(large.entry, large.mapping.base, size + kSlack);
}

void publish(Large &large, size_t size) {
  large.table.header.base.store(large.mapping.base);
  large.table.header.slotSize.store(size + kSlack);
  large.canary().write();
  large.table.state.release(kSlack);
}

template <class Claim> void releaseEach(Claim claim) {
  List<Large, &Large::leaving> found;
  {
    const os::Locked locked(lock);
    for (Large *large = liveBlocks.front(); large; large = decltype(liveBlocks)::after(large))
      if (claim(*large))
        found.pushBack(large);
  }
  while (Large *large = found.popFront())
    releaseLarge(&large->table.header);
}

} // namespace

uintptr_t allocateLarge(size_t size, size_t alignment, bool zeroed, bool grown, Arena *home) {
  if (size > kMostSize || alignment > kMostSize)
    return 0;
  Large *large = nullptr;
  {
    const os::Locked locked(lock);
    large = spareRecords.popFront();
  }
  if (!large && !(large = map::allocateMetadata<Large>()))
    return 0;

  const size_t open = openBytesFor(size);
  const bool mayCrowd = crowdedBytesFor(open, alignment) <= kMostRunBytes;
  bool clean = true;
  large->run = nullptr;
  large->home = home;
  large->isPageAligned = alignment >= os::pageSize();
  large->table.header.marksOffset =
      settings->keepsMarks ? offsetof(map::SingleSlotTable, marks) : 0;
  large->table.header.originsOffset =
      options->track_origins ? offsetof(map::SingleSlotTable, origin) : 0;
  // Under sweep=1 growth beyond the mapping copies, so a block that grows gets room to spare.
  const size_t spare = grown && settings->sweeps ? open / 2 : 0;
  if ((ownMappingIsAffordable() || !mayCrowd) &&
      (large->mapping.create(open, spare, alignment, zeroed) ||
       (spare != 0 && large->mapping.create(open, 0, alignment, zeroed)))) {
    ownMappings.add(1);
  } else if (!mayCrowd || !crowd(*large, open, alignment, clean)) {
    const os::Locked locked(lock);
    spareRecords.pushFront(large);
    return 0;
  }
  admit(*large, size);
  noteInUse(open);
  const Mapping mapping = large->mapping;
  if ((zeroed || options->zero_on_free) && !clean)
    zeroSparingly(mapping.base, size);
  large->table.header.countdown.store(1);
  publish(*large, size);
  map::assign(mapping.base, mapping.capacity, &large->table.header);
  const os::Locked locked(lock);
  liveBlocks.pushBack(large);
  return mapping.base;
}

uintptr_t resizeLarge(map::SlotTable *table, size_t size) {
  Large &large = Large::of(table);
  // Claimed, so that a racing free is reported instead of unmapping the block under us. The lock
  // waits for whoever is reading its canary.
  if (const os::Locked locked(lock);
      size > kMostSize || !large.table.state.compareAndSwap(kSlack, map::kHeld))
    return 0;
  const size_t open = openBytesFor(size);
  // A block that moves must leave its old addresses held.
  if (settings->sweeps && open >= large.mapping.capacity) {
    large.table.state.release(kSlack);
    return 0;
  }
  const size_t wasOpen = large.mapping.open;
  large.canary().erase();
  if (open != wasOpen) {
    withdraw(large);
    const bool resized = large.run ? resizeCrowded(large, open) : large.mapping.resize(open, table);
    admit(large, resized ? size : large.size());
    if (!resized) {
      publish(large, large.size());
      return 0;
    }
  }
  publish(large, size);
  if (open > wasOpen)
    noteInUse(open - wasOpen);
  else if (open < wasOpen)
    noteUnused(wasOpen - open);
  return large.mapping.base;
}

void releaseLarge(map::SlotTable *table) {
  Large &large = Large::of(table);
  const size_t open = large.mapping.open;
  withdraw(large);
  {
    const os::Locked locked(lock);
    liveBlocks.remove(&large);
  }
  map::rememberFreedLarge(large.mapping.base, large.size(), large.table.origin);
  if (large.run) {
    releaseCrowded(large.run);
  } else {
    large.mapping.release(!large.isPageAligned);
    ownMappings.subtract(1);
  }
  noteUnused(open);
  const os::Locked locked(lock);
  spareRecords.pushBack(&large);
}

Arena *homeOfLarge(map::SlotTable *table) { return Large::of(table).home; }

LargeEntry entryOfLarge(map::SlotTable *table) { return Large::of(table).entry; }

void releaseLargeOf(const Arena *home) {
  releaseEach([&](Large &large) {
    return large.home == home && large.table.state.compareAndSwap(kSlack, map::kFree);
  });
}

void emptyLarge(map::SlotTable *table) {
  const Large &large = Large::of(table);
  map::rememberFreedLarge(large.mapping.base, large.size(), large.table.origin);
  // Locked memory cannot be discarded.
  if (!os::discard(large.mapping.base, large.mapping.open))
    zeroSparingly(large.mapping.base, large.mapping.open);
  if (!large.run)
    os::protect(large.mapping.base, large.mapping.open, os::Protection::None);
}

void releaseSweptLarge() {
  releaseEach(
      [](Large &large) { return large.table.state.compareAndSwap(map::kSwept, map::kFree); });
}

void forEachLarge(void (*visit)(map::SlotTable &, void *), void *context) {
  const os::Locked locked(lock);
  for (Large *large = liveBlocks.front(); large; large = decltype(liveBlocks)::after(large))
    visit(large->table.header, context);
}

LargeUse largeUse() {
  LargeUse use = {};
  forEachLarge([&](map::SlotTable &table) {
    if (table.states()->load() < map::kHeld)
      return;
    use.blocks++;
    use.bytes += Large::of(&table).size();
  });
  return use;
}

void visitLargeLock(os::LockVisitor visit) { visit(lock); }

} // namespace secheap::heap
