#include "heap/block.h"

#include "heap/arena.h"
#include "heap/large.h"
#include "heap/reclaim.h"

namespace secheap::heap {

void attend(map::SlotTable *table) {
  if (table->isSlab()) {
    Arena::attend(Slab::of(table));
    return;
  }
  releaseLarge(table);
  decayIfDue();
}

uintptr_t resize(uintptr_t address, const map::Slot &slot, size_t size) {
  if (!slot.table->isSlab())
    return size < kLargeSize ? 0 : resizeLarge(slot.table, size);
  // A block that shrinks to less than half moves, or it would waste its slot.
  if (!slotCanHold(slot.slotSize, size) ||
      (size < slot.slotSize / 2 && kSlotSizes[classOf(size)] != slot.slotSize))
    return 0;
  Canary(address, slot.blockSize(), slot.slotSize).erase(); // It may become part of the block.
  Canary(address, size, slot.slotSize).writeAfterData();
  return claim(slot, static_cast<map::State>(slot.slotSize - size)) ? address : 0;
}

} // namespace secheap::heap
