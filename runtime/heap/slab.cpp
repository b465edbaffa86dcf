#include "heap/slab.h"

#include "heap/guards.h"
#include "heap/reclaim.h"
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
  const Demands &demands = settings->demands;
  const size_t slotSize = kSlotSizes[sizeClass];
  const size_t count = slotCountFor(slotSize);
  const size_t marksAt = sizeof(map::SlotTable) + count * sizeof(map::State);
  const size_t originsAt = marksAt + (demands.keepsMarks ? count : 0);
  const size_t end = originsAt + (demands.keepsOrigins ? count * sizeof(map::Origin) : 0);
  auto *slab = static_cast<Slab *>(map::allocateMetadataBytes(offsetof(Slab, table) + end));
  if (!slab)
    return nullptr;
  slab->sizeClass = sizeClass;
  slab->table.classSize = slotSize;
  slab->table.slotCount = count;
  slab->table.marksOffset = demands.keepsMarks ? marksAt : 0;
  slab->table.originsOffset = demands.keepsOrigins ? originsAt : 0;
  slab->table.slotSize.store(slotSize);
  return slab;
}

void giveRecord(Slab *slab) {
  const os::Locked locked(spareLock);
  spareRecords[slab->sizeClass].pushFront(slab);
}

// Blocks leave much of a medium slot untouched, and its pool empties the free ones.
size_t likelyResident(const Slab &slab) {
  return slab.usable * slab.slotSize() / (slab.isMedium() ? 2 : 1);
}

// It reads no state, since a page of a new record that is read first takes two faults.
void markUnusable(Slab &slab, size_t first, size_t end) {
  Atomic<map::State> *states = slab.table.states();
  for (size_t index = first; index < end; index++)
    states[index].store(map::kUnusable);
  slab.usable -= end - first;
}

void setSparesAside(Slab &slab, Random &random) {
  const uint32_t threshold = options->spare_percent * (uint32_t{UINT16_MAX} + 1) / 100;
  for (size_t index = 0; index < slab.table.slotCount && threshold != 0; index++)
    if (random.next<uint16_t>() < threshold && slab.table.states()[index].load() != map::kUnusable)
      markUnusable(slab, index, index + 1);
}

void forgetBlocks(map::SlotTable &table) {
  map::resetStates(table);
  map::Origin *origins = table.origins();
  for (size_t index = 0; origins && index < table.slotCount; index++) {
    if (origins[index].allocated.load() != 0) {
      origins[index].allocated.store(0);
      origins[index].freed.store(0);
    }
  }
}

void layOut(Slab &slab, Random &random) {
  const Run &run = *slab.run;
  const uint32_t page = os::pageSize();
  const uint32_t slotSize = slab.slotSize();
  const uint32_t whole = run.bytes / slotSize;
  slab.usable = slab.table.slotCount;
  markUnusable(slab, whole, slab.table.slotCount);
  for (uint32_t index = 0, marked = 0; index < run.bytes / page; index++) {
    if (!run.isGuard(index))
      continue;
    const uint32_t first = clamp(index * page / slotSize, marked, whole);
    marked = min(((index + 1) * page - 1) / slotSize + 1, whole);
    markUnusable(slab, first, marked);
  }
  setSparesAside(slab, random);
}

} // namespace

Slab *Slab::create(SizeClass sizeClass, bool isInaccessible, RunStore &runs, Random &random) {
  Slab *slab = takeRecord(sizeClass);
  if (!slab)
    return nullptr;
  Run *run = runs.take(slabBytesFor(slab->slotSize()));
  if (!run) {
    giveRecord(slab);
    return nullptr;
  }
  if (slab->run) // A new record is all zeroes, and its untouched pages cost nothing.
    forgetBlocks(slab->table);
  slab->run = run;
  if (run->wasMissed)
    noteMissed(run->bytes);
  if (!run->guarded)
    isInaccessible ? guardWhole(*run) : placeGuards(*run, slab->slotSize(), random);
  slab->table.isInaccessible = isInaccessible;
  // A block with whole pages to itself may protect them, and the next one's lead with them.
  slab->table.hasLeads =
      settings->demands.leadsSmall && !isInaccessible && slab->slotSize() % os::pageSize() != 0;
  slab->table.wipedBytes = isInaccessible ? 0 : shapeOf(sizeClass).wipedBytes;
  if (slab->table.wipedBytes != 0 && !run->zeroed && !run->wiped)
    run->forEachOpen(0, run->bytes, [](Range pages) { zeroSparingly(pages.low, pages.bytes()); });
  layOut(*slab, random);
  noteInUse(likelyResident(*slab));
  slab->listing = {};
  slab->retaken = slab->freesBeforeScan = slab->freesAtAudit = slab->table.frees.load();
  slab->isPurged = false;
  slab->heldAtPurge = 0;
  slab->emptied = 0;
  slab->setDue();
  slab->table.origin.store(run->base - slab->slotSize());
  slab->table.first.store(run->base - slab->slotSize());
  map::assign(run->base, run->bytes, &slab->table);
  return slab;
}

void Slab::destroy(RunStore &runs) {
  SECHEAP_ASSERT(!listing.isInUsed && !listing.isInFresh);
  const size_t bytes = likelyResident(*this);
  arena.store(nullptr);
  run->wiped = table.wipedBytes == ownBytesOf(slotSize());
  run->zeroed =
      run->inaccessible || (isMedium() && mayRefault(bytes) && run->discard(0, run->bytes));
  runs.give(run);
  giveRecord(this);
  noteUnused(bytes);
}

void Slab::forsake() {
  const size_t bytes = likelyResident(*this);
  arena.store(nullptr);
  forsakeRun(run);
  giveRecord(this);
  noteUnused(bytes);
}

bool Slab::isOnlyHeld() {
  const size_t held = map::countHeld(table);
  return held != 0 && held + map::countStates(table, map::kFree) == usable;
}

// A free that is counted after the first load may be among those that the scan sees, so the
// counts may still say a few too many.
size_t Slab::recount() {
  const uint32_t frees = table.frees.load();
  const size_t free = map::countStates(table, map::kFree);
  retaken = frees - free;
  freesBeforeScan = retaken;
  return free;
}

bool Slab::endScan() {
  // Whatever the counts say, what was freed before the scan is gone, and no more than was freed.
  if (static_cast<int32_t>(freesBeforeScan - retaken) > 0)
    retaken = freesBeforeScan;
  freesBeforeScan = table.frees.load();
  if (likelyFree() < 0)
    retaken = freesBeforeScan;
  isPurged = false;
  setDue();
  return isWorthScan();
}

void Slab::emptyFreeSlots() {
  if (slotSize() < 4 * os::pageSize())
    return;
  SECHEAP_ASSERT(isMedium() && table.slotCount == map::kScanWidth);
  uint64_t waiting = slots(false).maskAt(0) & ~emptied;
  for (; waiting != 0 && mayRefault(slotSize()); waiting &= waiting - 1) {
    const size_t index = __builtin_ctzll(waiting);
    discard(index * slotSize(), (index + 1) * slotSize());
    emptied |= uint64_t{1} << index;
  }
}

bool Slab::purge() {
  bool any = false;
  auto isEmpty = [&](size_t index) {
    const map::State state = table.states()[index].acquire();
    // The supplier may hand out a free slot at any moment.
    return state == map::kUnusable || map::awaitsSweep(state) ||
           ((state == map::kFree || state == map::kNeverUsed) && !isOnLoan.load());
  };
  for (size_t first = 0; first < table.slotCount; first++) {
    size_t end = first;
    while (end < table.slotCount && isEmpty(end))
      end++;
    any |= discard(first * slotSize(), min<size_t>(end * slotSize(), run->bytes));
    first = end;
  }
  isPurged = true;
  return any;
}

void Slab::purgeHeld() {
  const auto held = static_cast<uint32_t>(map::countHeld(table));
  if (held != heldAtPurge && held != 0)
    purge();
  heldAtPurge = held;
}

bool Slab::discard(size_t from, size_t to) const {
  const size_t page = os::pageSize();
  from = alignUp(from, page);
  // The next block's lead may lie at the end.
  to = alignDown(to - min<size_t>(to, settings->demands.leadsSmall), page);
  return from < to && (to - from > page || !run->isGuard(from / page)) && run->discard(from, to);
}

size_t Slab::patrol() {
  size_t bytes = sizeof(Slab);
  if (isPurged || table.wipedBytes == 0 || slotSize() > kMostWipedSlot)
    return bytes;
  const View view = slots(false);
  for (size_t first = 0; first < view.count; first += map::kScanWidth) {
    for (uint64_t free = view.maskAt(first); free != 0; free &= free - 1, bytes += table.wipedBytes)
      if (const uintptr_t start = view.at(first + __builtin_ctzll(free)).address;
          SECHEAP_UNLIKELY(!isWiped(start, table.wipedBytes)))
        noteWritten({start, start + table.wipedBytes});
  }
  return bytes + view.count * sizeof(map::State);
}

uintptr_t Slab::findWritten() {
  for (size_t index = 0; index < table.slotCount; index++) {
    const map::State state = table.states()[index].acquire();
    const bool isNew = state == map::kNeverUsed || state == map::kDrawnFresh;
    if (isNew ? !run->wasUsed : !map::wasFreed(state) || state == map::kClaimed)
      continue;
    const uintptr_t start = table.startOf(index);
    const uintptr_t found = heap::findWritten(start, table.wipedBytes);
    if (found == 0)
      continue;
    // Its thread may be making a block of it, and writes the canary first.
    const bool isCanary = Canary(start, found - start, slotSize()).intact();
    __atomic_thread_fence(__ATOMIC_SEQ_CST); // Orders those loads before the state's.
    if (!isCanary && table.states()[index].load() == state &&
        heap::findWritten(start, table.wipedBytes) == found &&
        table.states()[index].acquire() == state)
      return found;
  }
  return 0;
}

void visitSlabLock(os::LockVisitor visit) { visit(spareLock); }

} // namespace secheap::heap
