#include "heap/inspect.h"

#include "heap/arena.h"
#include "heap/large.h"
#include "heap/state_scan.h"

namespace secheap::heap {
namespace {

constexpr size_t kNeighbours = 2;
constexpr size_t kMostDistance = 512; // In slots.

SECHEAP_INLINE Canary canaryOf(map::SlotTable &table, size_t index, map::State state) {
  const size_t slotSize = table.slotSize.load();
  return {table.base.load() + index * slotSize, slotSize - state, slotSize};
}

SECHEAP_COLD bool staysDamaged(map::SlotTable &table, size_t index, map::State state) {
  // The block may have been freed, and another of its size put there, between any two looks.
  constexpr int kLooks = 64;
  for (int look = 0; look < kLooks; look++) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST); // Orders the canary's load before the state's.
    if (table.states()[index].acquire() != state || canaryOf(table, index, state).intact())
      return false;
  }
  return true;
}

SECHEAP_INLINE bool isDamaged(map::SlotTable &table, size_t index) {
  const map::State state = table.states()[index].acquire();
  const Atomic<uint8_t> *marks = table.marks();
  if (!map::isLive(state) || (marks && (marks[index].load() & map::kOwnsPages)))
    return false;
  return SECHEAP_UNLIKELY(!canaryOf(table, index, state).intact()) &&
         staysDamaged(table, index, state);
}

// A program may protect a block that has its pages to itself, and the canary's page with it.
bool isShielded(map::SlotTable &table, size_t index) {
  const map::State state = table.states()[index].acquire();
  const size_t slotSize = table.slotSize.load();
  return map::isLive(state) && (!table.isSlab() || slotSize % os::pageSize() == 0) &&
         !os::canRead(table.base.load() + (index + 1) * slotSize - state);
}

SECHEAP_COLD void reportDamaged(uintptr_t block, report::Caller caller) {
  report::raise({report::Kind::HeapBufferOverflow, caller, report::Access::PastWrite, block, 0,
                 map::describe(block)});
}

SECHEAP_INLINE void check(map::SlotTable &table, size_t index, report::Caller caller) {
  if (isDamaged(table, index))
    reportDamaged(table.base.load() + index * table.slotSize.load(), caller);
}

} // namespace

void checkNeighbours(const map::Slot &slot, report::Caller caller) {
  map::SlotTable &table = *slot.table;
  const size_t home = alignDown(slot.index, kWideScan);
  const uint64_t homeLive = matchLive(table.states() + home);
  const uint64_t below = (uint64_t{1} << (slot.index - home)) - 1;
  // All are found first, so that their cache misses overlap. The slot itself stands for none.
  size_t found[2 * kNeighbours] = {slot.index, slot.index, slot.index, slot.index};

  const size_t end = min<size_t>(Slab::of(&table)->stateCount, home + kWideScan + kMostDistance);
  size_t group = home;
  uint64_t live = homeLive & ~below;
  for (size_t count = 0; count < kNeighbours; count++, live &= live - 1) {
    while (live == 0 && (group += kWideScan) < end)
      live = matchLive(table.states() + group);
    if (live == 0)
      break;
    found[count] = group + __builtin_ctzll(live);
  }

  const size_t first = home - min(home, kMostDistance);
  group = home;
  live = homeLive & below;
  for (size_t count = 0; count < kNeighbours; count++, live ^= uint64_t{1} << floorLog2(live)) {
    while (live == 0 && group > first)
      live = matchLive(table.states() + (group -= kWideScan));
    if (live == 0)
      break;
    found[kNeighbours + count] = group + floorLog2(live);
  }

  for (const size_t index : found)
    __builtin_prefetch(pointerTo(table.base.load() + (index + 1) * slot.slotSize - 1));
  for (const size_t index : found)
    check(table, index, caller);
}

size_t checkEveryBlock(report::Caller caller) {
  // A report may allocate, so it waits until no lock is held.
  constexpr size_t kMostReported = 16;
  uintptr_t damaged[kMostReported];
  size_t count = 0;
  auto inspect = [&](map::SlotTable &table, size_t index) {
    if (!isShielded(table, index) && isDamaged(table, index) && count++ < kMostReported)
      damaged[count - 1] = table.base.load() + index * table.slotSize.load();
  };
  for (Arena *arena = Arena::first(); arena; arena = arena->next()) {
    arena->forEachSlab([&](Slab &slab) {
      for (size_t index = 0; index < slab.freshFrom; index++)
        inspect(slab.table, index);
    });
  }
  forEachLarge([&](map::SlotTable &table) { inspect(table, 0); });
  for (size_t index = 0; index < min(count, kMostReported); index++)
    reportDamaged(damaged[index], caller);
  return count;
}

} // namespace secheap::heap
