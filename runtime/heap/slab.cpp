#include "heap/slab.h"

#include "heap/guards.h"
#include "heap/reclaim.h"
#include "heap/state_scan.h"
#include "map/metadata.h"

namespace secheap::heap {
namespace {

// A record serves one size class for life, as map::SlotTable requires.
os::Lock spareLock;
List<Slab, &Slab::inArena> spareRecords[kClassCount];

Slab *takeRecord(SizeClass sizeClass) {
  {
    const os::Locked locked(spareLock);
    if (Slab *slab = spareRecords[sizeClass].popFront())
      return slab;
  }
  const size_t slotSize = kSlotSizes[sizeClass];
  const size_t bytes = slabBytesFor(slotSize);
  const size_t stateCount = stateCountFor(slotSize);
  const size_t marksAt = sizeof(map::SlotTable) + stateCount * sizeof(map::State);
  const size_t originsAt = marksAt + (settings->keepsMarks ? stateCount : 0);
  const size_t end = originsAt + (options->track_origins ? stateCount * sizeof(map::Origin) : 0);
  auto *slab = static_cast<Slab *>(map::allocateMetadataBytes(offsetof(Slab, table) + end));
  if (!slab)
    return nullptr;
  slab->table.marksOffset = settings->keepsMarks ? marksAt : 0;
  slab->table.originsOffset = options->track_origins ? originsAt : 0;
  slab->sizeClass = sizeClass;
  slab->stateCount = stateCount;
  slab->table.mask = bytes - 1;
  slab->table.reciprocal = map::reciprocalOf(slotSize);
  slab->table.slotSize.store(slotSize);
  return slab;
}

void giveRecord(Slab *slab) {
  const os::Locked locked(spareLock);
  spareRecords[slab->sizeClass].pushFront(slab);
}

// Most of a spacious slab is in its pool, and untouched or emptied.
size_t likelyResident(const Slab &slab) {
  return (slab.table.mask + 1) / (slab.isSpacious() ? 4 : 1);
}

// Returns how many of the slots were usable until now.
size_t markUnusable(Slab &slab, size_t first, size_t end) {
  size_t marked = 0;
  for (size_t index = first; index < end; index++) {
    marked += slab.table.states()[index].load() != map::kUnusable;
    slab.table.states()[index].store(map::kUnusable);
  }
  return marked;
}

// Returns how many slots it takes out of use.
size_t setSparesAside(Slab &slab, Random &random) {
  const uint32_t threshold = options->spare_percent * (uint32_t{UINT16_MAX} + 1) / 100;
  size_t marked = 0;
  for (size_t index = 0; index < slab.stateCount && threshold != 0; index++)
    if (random.next<uint16_t>() < threshold)
      marked += markUnusable(slab, index, index + 1);
  return marked;
}

void forgetOrigins(Slab &slab) {
  map::Origin *origins = slab.table.origins();
  for (size_t index = 0; origins && index < slab.stateCount; index++) {
    if (origins[index].allocated.load() != 0) {
      origins[index].allocated.store(0);
      origins[index].freed.store(0);
    }
  }
}

void layOut(Slab &slab, Random &random) {
  const Run &run = *slab.run;
  const size_t page = os::pageSize();
  size_t unusable = markUnusable(slab, run.bytes / slab.slotSize(), slab.stateCount);
  for (size_t index = 0; index < run.bytes / page; index++)
    if (run.isGuard(index))
      unusable += markUnusable(slab, slab.table.indexOf(index * page),
                               slab.table.indexOf((index + 1) * page - 1) + 1);
  slab.usable = slab.stateCount - unusable - setSparesAside(slab, random);
}

} // namespace

Slab *Slab::create(SizeClass sizeClass, RunStore &runs, Random &random) {
  Slab *slab = takeRecord(sizeClass);
  if (!slab)
    return nullptr;
  Run *run = runs.take(slab->table.mask + 1);
  if (!run) {
    giveRecord(slab);
    return nullptr;
  }
  noteInUse(likelyResident(*slab));
  if (!run->guarded)
    placeGuards(*run, slab->slotSize(), random);
  if (slab->run) // A new record is all zeroes, and its untouched pages cost nothing.
    for (size_t index = 0; index < slab->stateCount; index++)
      slab->table.states()[index].store(map::kNeverUsed);
  if (slab->run)
    forgetOrigins(*slab);
  slab->run = run;
  slab->freshFrom = 0;
  slab->freeAtAudit = 0;
  slab->stage = Stage::Parked;
  slab->purged = false;
  slab->emptied = 0;
  layOut(*slab, random);
  slab->table.base.store(run->base);
  map::assign(run->base, run->bytes, &slab->table);
  return slab;
}

void Slab::destroy(RunStore &runs) {
  const size_t bytes = likelyResident(*this);
  pool.store(nullptr);
  run->zeroed = isSpacious() && mayDiscard(bytes) && os::discard(run->base, run->bytes);
  runs.give(run);
  giveRecord(this);
  noteUnused(bytes);
}

size_t Slab::countFree() { return countStates(table.states(), stateCount, map::kFree); }

bool Slab::isOnlyHeld() {
  const size_t held = countStates(table.states(), stateCount, map::kAwaitsSweep);
  return held != 0 && held + countFree() == usable;
}

size_t Slab::takeFree(uint32_t &cursor, Draw *out, size_t wanted) {
  const uintptr_t base = run->base;
  const size_t size = slotSize();
  const size_t end = stateCount;
  Atomic<map::State> *states = table.states();
  size_t taken = 0;
  size_t group = cursor;
  uint64_t takenBits = 0;
  for (; group < end; group += kWideScan) {
    for (uint64_t found = matchStatesWide(states + group, map::kFree); found != 0;
         found &= found - 1) {
      const size_t index = group + __builtin_ctzll(found);
      // Acquires the last owner's use of the slot. Only this thread can change a free state.
      [[maybe_unused]] const map::State was = states[index].acquire();
      SECHEAP_ASSERT(was == map::kFree);
      states[index].store(map::kDrawn);
      out[taken++] = {base + index * size, states + index};
      takenBits |= found & -found;
      if (taken == wanted)
        break;
    }
    if (taken == wanted)
      break;
  }
  cursor = group;
  emptied &= ~takenBits;
  return taken;
}

size_t Slab::takeFresh(Draw *out, size_t wanted) {
  const uintptr_t base = run->base;
  const size_t size = slotSize();
  const size_t end = stateCount;
  const map::State drawn = run->zeroed ? map::kDrawnFresh : map::kDrawn;
  Atomic<map::State> *states = table.states();
  size_t taken = 0;
  size_t index = freshFrom;
  for (; index < end && taken < wanted; index++) {
    if (states[index].load() != map::kNeverUsed)
      continue;
    states[index].store(drawn);
    out[taken++] = {base + index * size, states + index};
  }
  freshFrom = index;
  return taken;
}

void Slab::emptyFreeSlots() {
  const size_t page = os::pageSize();
  if (slotSize() < kLeastSpacious || slotSize() < 4 * page)
    return;
  SECHEAP_ASSERT(stateCount == kWideScan);
  uint64_t waiting = matchStatesWide(table.states(), map::kFree) & ~emptied;
  for (; waiting != 0 && mayDiscard(slotSize()); waiting &= waiting - 1) {
    const size_t index = __builtin_ctzll(waiting);
    table.states()[index].acquire();
    const size_t from = alignUp(index * slotSize(), page);
    os::discard(run->base + from, alignDown((index + 1) * slotSize(), page) - from);
    emptied |= uint64_t{1} << index;
  }
}

void Slab::prefault() const {
  const size_t page = os::pageSize();
  const size_t pages = run->bytes / page;
  for (size_t first = 0; first < pages; first++) {
    size_t end = first;
    while (end < pages && !run->isGuard(end))
      end++;
    if (end != first)
      os::populate(run->base + first * page, (end - first) * page);
    first = end;
  }
}

bool Slab::purge() {
  bool any = false;
  const size_t page = os::pageSize();
  auto isEmpty = [&](size_t index) {
    const map::State state = table.states()[index].acquire();
    return state == map::kFree || state == map::kUnusable || state == map::kNeverUsed ||
           map::awaitsSweep(state);
  };
  for (size_t first = 0; first < stateCount; first++) {
    size_t end = first;
    while (end < stateCount && isEmpty(end))
      end++;
    const size_t from = alignUp(first * slotSize(), page);
    const size_t to = alignDown(min(end * slotSize(), run->bytes), page);
    if (from < to)
      any |= os::discard(run->base + from, to - from);
    first = end;
  }
  purged = true;
  return any;
}

void visitSlabLock(os::LockVisitor visit) { visit(spareLock); }

} // namespace secheap::heap
