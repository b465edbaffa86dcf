#include "heap/invariants.h"

#include "heap/slab.h"

#ifdef SECHEAP_DEBUG

namespace secheap::heap {
namespace {

bool touchesGuard(const Slab &slab, size_t index) {
  const size_t first = index * slab.slotSize();
  const size_t last = first + slab.slotSize() - 1;
  if (last >= slab.run->bytes)
    return true;
  for (size_t page = first / os::pageSize(); page <= last / os::pageSize(); page++)
    if (slab.run->isGuard(page))
      return true;
  return false;
}

void assertSlot(Slab &slab, size_t index) {
  const map::Slot slot = map::slotIn(slab.table, index);
  SECHEAP_ASSERT(touchesGuard(slab, index)
                     ? slot.state == map::kUnusable
                     : slot.state != map::kUnusable || options->spare_percent != 0);
  SECHEAP_ASSERT(slot.state == map::kUnusable ||
                 (slot.state == map::kNeverUsed) == (index >= slab.listing.freshFrom));
  SECHEAP_ASSERT(slot.live() ? slot.blockSize < slot.slotSize : slot.state >= map::kNeverUsed);
  SECHEAP_ASSERT(slot.state != map::kDrawnFresh || slab.run->zeroed);
}

} // namespace

void assertInvariants(Slab &slab) {
  const Run &run = *slab.run;
  SECHEAP_ASSERT(slab.slotSize() == kSlotSizes[slab.sizeClass] && !run.idle);
  SECHEAP_ASSERT(run.bytes == slabBytesFor(slab.slotSize()) && run.base % run.bytes == 0);
  SECHEAP_ASSERT(slab.table.startOf(0) == run.base);
  SECHEAP_ASSERT(slab.table.origin.load() == slab.table.first.load());
  SECHEAP_ASSERT(slab.listing.isInFresh == (slab.listing.freshFrom < slab.table.slotCount));
  for (size_t offset = 0; offset < run.bytes; offset += map::kChunkSize)
    SECHEAP_ASSERT(map::tableAt(run.base + offset) == &slab.table);
  size_t usable = 0;
  for (size_t index = 0; index < slab.table.slotCount; index++) {
    assertSlot(slab, index);
    usable += slab.table.states()[index].load() != map::kUnusable;
  }
  SECHEAP_ASSERT(usable == slab.usable);
}

} // namespace secheap::heap

#endif
