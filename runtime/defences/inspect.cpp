#include "defences/inspect.h"

#include "heap/heap.h"
#include "map/state_scan.h"

namespace secheap::defences {
namespace {

using map::kScanWidth;

constexpr size_t kNeighbours = 2;
constexpr size_t kMostDistance = 512; // In slots.

SECHEAP_COLD bool staysDamaged(const map::Slot &slot) {
  // The block may have been freed, and another of its size put there, between any two looks.
  constexpr int kLooks = 64;
  for (int look = 0; look < kLooks; look++) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST); // Orders the canary's load before the state's.
    if (slot.record->acquire() != slot.state || heap::hasCanary(slot))
      return false;
  }
  return true;
}

SECHEAP_INLINE bool isDamaged(const map::Slot &slot) {
  const Atomic<uint8_t> *marks = slot.table->marks();
  if (!slot.live() || (marks && (marks[slot.index()].load() & map::kOwnsPages)))
    return false;
  return SECHEAP_UNLIKELY(!heap::hasCanary(slot)) && staysDamaged(slot);
}

// A program may protect a block that has its pages to itself, and the canary's page with it.
bool isShielded(const map::Slot &slot) {
  return slot.live() && (!slot.table->isSlab() || slot.slotSize % os::pageSize() == 0) &&
         !os::canRead(slot.start + slot.blockSize);
}

SECHEAP_COLD void reportDamaged(uintptr_t block, report::Caller caller) {
  report::raise({report::Kind::HeapBufferOverflow, caller, report::Access::PastWrite, block, 0,
                 map::describe(block)});
}

} // namespace

void checkNeighbours(const map::Slot &slot, report::Caller caller) {
  map::SlotTable &table = *slot.table;
  const size_t own = slot.index();
  const size_t home = alignDown(own, kScanWidth);
  const uint64_t homeLive = map::matchLive(table.states() + home);
  const uint64_t below = (uint64_t{1} << (own - home)) - 1;
  // All are found first, so that their cache misses overlap. The slot itself stands for none.
  size_t found[2 * kNeighbours] = {own, own, own, own};

  const size_t end = min<size_t>(table.slotCount, home + kScanWidth + kMostDistance);
  size_t group = home;
  uint64_t live = homeLive & ~below;
  for (size_t count = 0; count < kNeighbours; count++, live &= live - 1) {
    while (live == 0 && (group += kScanWidth) < end)
      live = map::matchLive(table.states() + group);
    if (live == 0)
      break;
    found[count] = group + __builtin_ctzll(live);
  }

  const size_t first = home - min(home, kMostDistance);
  group = home;
  live = homeLive & below;
  for (size_t count = 0; count < kNeighbours; count++, live ^= uint64_t{1} << floorLog2(live)) {
    while (live == 0 && group > first)
      live = map::matchLive(table.states() + (group -= kScanWidth));
    if (live == 0)
      break;
    found[kNeighbours + count] = group + floorLog2(live);
  }

  for (const size_t index : found)
    __builtin_prefetch(pointerTo(table.startOf(index + 1) - 1));
  for (const size_t index : found)
    if (isDamaged(map::slotIn(table, index)))
      reportDamaged(table.startOf(index), caller);
}

size_t checkEveryBlock(report::Caller caller) {
  // A report may allocate, so it waits until no lock is held.
  constexpr size_t kMostReported = 16;
  uintptr_t damaged[kMostReported];
  size_t count = 0;
  heap::forEachTable([&](map::SlotTable &table) {
    for (size_t index = 0; index < table.slotCount; index++)
      if (const map::Slot slot = map::slotIn(table, index);
          !isShielded(slot) && isDamaged(slot) && count++ < kMostReported)
        damaged[count - 1] = slot.start;
  });
  for (size_t index = 0; index < min(count, kMostReported); index++)
    reportDamaged(damaged[index], caller);
  return count;
}

} // namespace secheap::defences
