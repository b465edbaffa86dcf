#include "defences/inspect.h"

#include "heap/heap.h"
#include "map/pieces.h"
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
    if (slot.record->acquire() != slot.state || heap::isWhole(slot))
      return false;
  }
  return true;
}

SECHEAP_INLINE bool mayLookAt(const map::Slot &slot) {
  const Atomic<uint8_t> *marks = slot.table->marks();
  return slot.holdsBlock() && !(marks && (marks[slot.index()].load() & map::kOwnsPages));
}

// A program may protect pages of its blocks, and their canaries with them.
class Readable {
public:
  bool holds(uintptr_t address) {
    if (const uintptr_t page = alignDown(address, os::pageSize()); page != asked) {
      asked = page;
      answer = os::canRead(page);
    }
    return answer;
  }

private:
  uintptr_t asked = 0;
  bool answer = false;
};

// Under zero_on_free the rest of a slot is zero, and shows a store that has jumped the canary.
bool hasStrayByte(const map::Slot &slot) {
  constexpr size_t kReach = 64;
  const size_t from = slot.blockSize + sizeof(uint64_t);
  const size_t to = options->zero_on_free ? min<size_t>(from + kReach, slot.table->wipedBytes) : 0;
  uint64_t any = 0;
  for (size_t at = from; at < to && from + sizeof any <= to; at += sizeof any)
    any |= loadFrom<uint64_t>(slot.start + min(at, to - sizeof any));
  return any != 0;
}

} // namespace

void checkNeighbours(map::SlotTable &table, size_t own, map::State state, report::Caller caller) {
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
    if (const map::Slot other = map::slotIn(table, index);
        other.live() && mayLookAt(other) && SECHEAP_UNLIKELY(!heap::hasCanary(other)) &&
        staysDamaged(other))
      heap::reportDamaged(other, caller);
  if (const map::Slot slot = map::slotOf(table, table.states()[own], state, table.startOf(own));
      SECHEAP_UNLIKELY(hasStrayByte(slot)))
    heap::reportDamaged(slot, caller);
}

size_t checkEveryBlock(report::Caller caller) {
  // A report may allocate, so it waits until no lock is held.
  constexpr size_t kMostReported = 16;
  map::Slot damaged[kMostReported];
  size_t count = 0;
  Readable readable;
  heap::forEachTable([&](map::SlotTable &table) {
    for (size_t index = 0; index < table.slotCount; index++) {
      const map::Slot slot = map::withSize(map::slotIn(table, index));
      if (!mayLookAt(slot) || table.isInaccessible)
        continue;
      const uintptr_t end = slot.start + min(slot.blockSize + sizeof(uint64_t), slot.slotSize);
      if (readable.holds(heap::Lead(table, slot.start).start()) &&
          readable.holds(end - sizeof(uint64_t)) && readable.holds(end - 1) &&
          !heap::isWhole(slot) && staysDamaged(slot) && count++ < kMostReported)
        damaged[count - 1] = slot;
    }
  });
  for (size_t index = 0; index < min(count, kMostReported); index++)
    heap::reportDamaged(damaged[index], caller);
  return count;
}

} // namespace secheap::defences
