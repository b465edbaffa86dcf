#include "heap/block.h"

#include "heap/arena.h"
#include "heap/large.h"
#include "heap/reclaim.h"
#include "heap/zero.h"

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
  if (!staysInSlot(slot, size))
    return 0;
  // Held meanwhile, or a neighbour's check would find no canary where the state says.
  if (!claim(slot, map::kHeld))
    return 0;
  Canary(address, slot.blockSize(), slot.slotSize).erase(); // It may become part of the block.
  if (options->zero_on_free && size < slot.blockSize())
    zeroSparingly(address + size, slot.blockSize() - size);
  Canary(address, size, slot.slotSize).writeAfterData();
  slot.table->states()[slot.index].release(static_cast<map::State>(slot.slotSize - size));
  return address;
}

} // namespace secheap::heap
