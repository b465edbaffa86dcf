#include "defences/inspect.h"

#include "heap/heap.h"
#include "map/pieces.h"

namespace secheap::defences {
namespace {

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

} // namespace

void checkCanary(map::SlotTable &table, size_t index, report::Caller caller) {
  if (const map::Slot other = map::slotIn(table, index);
      other.live() && mayLookAt(other) && !heap::hasCanary(other) && staysDamaged(other))
    heap::reportDamaged(other, caller);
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
