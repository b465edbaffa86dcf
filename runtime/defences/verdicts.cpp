#include "defences/verdicts.h"

#include "heap/heap.h"
#include "map/metadata.h"
#include "map/state_scan.h"

namespace secheap::defences {
namespace {

// As map::matchStates, for a large block too.
uint64_t slotsIn(map::State wanted, map::SlotTable &table, size_t first) {
  return table.isSlab() ? map::matchStates(table.states() + first, wanted)
                        : table.stateZero.load() == wanted;
}

} // namespace

bool Verdicts::open() {
  // Each entry stands for at least this much metadata.
  const size_t most = map::metadataBytes() / (map::kScanWidth * sizeof(map::State));
  const size_t bytes = alignUp(sizeof(Head) + most * sizeof(Entry), os::pageSize());
  const uintptr_t start = os::mapGuardedShared(bytes);
  mapped = {start, start != 0 ? start + bytes : 0};
  spare.head = {};
  head = start != 0 ? pointerTo<Head>(start) : &spare.head;
  applied = 0;
  return start != 0;
}

void Verdicts::close() {
  if (mapped.low != 0)
    os::unmapGuarded(mapped.low, mapped.bytes());
  mapped = {};
}

void Verdicts::list() {
  const size_t room =
      ((mapped.low != 0 ? mapped.bytes() : sizeof spare) - sizeof(Head)) / sizeof(Entry);
  heap::forEachTable([&](map::SlotTable &table) {
    for (size_t first = 0; first < table.slotCount && head->count < room; first += map::kScanWidth)
      if (const uint64_t held =
              slotsIn(map::kAwaitsSweep, table, first) | slotsIn(map::kPointedTo, table, first))
        entries()[head->count++] = {&table, first, held};
  });
}

void Verdicts::judge(Summary summary) {
  for (Entry *entry = entries(); entry != entries() + head->count; entry++)
    entry->slots &= slotsIn(map::kAwaitsSweep, *entry->table, entry->first);
  head->summary = summary;
  head->isJudged.release(true);
}

// The oldest slab comes last, so that its run is the first to be used again and none lies idle for
// ever.
bool Verdicts::apply(size_t most) {
  for (; applied < head->count && most != 0; most--) {
    const Entry *entry = entries() + (head->count - ++applied);
    map::SlotTable &table = *entry->table;
    for (uint64_t marked = slotsIn(map::kPointedTo, table, entry->first); marked != 0;
         marked &= marked - 1)
      table.states()[entry->first + __builtin_ctzll(marked)].store(map::kAwaitsSweep);
    heap::releaseHeld(table, entry->first, entry->slots);
    if (table.isSlab() && (entry == entries() || entry[-1].table != &table))
      heap::reviewSwept(table);
  }
  return applied == head->count;
}

} // namespace secheap::defences
