#include "heap/invariants.h"

#include "heap/pool.h"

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

void assertState(Slab &slab, size_t index) {
  const map::State state = slab.table.states()[index].load();
  SECHEAP_ASSERT(touchesGuard(slab, index)
                     ? state == map::kUnusable
                     : state != map::kUnusable || options->spare_percent != 0);
  SECHEAP_ASSERT(state == map::kUnusable ||
                 (state == map::kNeverUsed) == (index >= slab.freshFrom));
  SECHEAP_ASSERT(state >= map::kLeastState && state <= static_cast<int64_t>(slab.slotSize()));
}

} // namespace

void assertInvariants(Slab &slab) {
  const Run &run = *slab.run;
  const Pool *pool = slab.pool.load();
  SECHEAP_ASSERT(pool && pool->sizeClass == slab.sizeClass && !run.idle);
  SECHEAP_ASSERT((slab.stage == Slab::Stage::Scanning) == (pool->scanning == &slab));
  SECHEAP_ASSERT(slab.table.base.load() == run.base && slab.table.mask == run.bytes - 1);
  for (size_t offset = 0; offset < run.bytes; offset += map::kChunkSize)
    SECHEAP_ASSERT(map::tableAt(run.base + offset) == &slab.table);
  size_t usable = 0;
  for (size_t index = 0; index < slab.stateCount; index++) {
    assertState(slab, index);
    usable += slab.table.states()[index].load() != map::kUnusable;
  }
  SECHEAP_ASSERT(usable == slab.usable);
}

void assertInvariants(Pool &pool) {
  SECHEAP_ASSERT(pool.filled <= pool.capacity);
  for (size_t index = 0; index < pool.filled; index++) {
    const Draw draw = pool.slots()[index];
    const map::Slot slot = map::slotAt(map::tableAt(draw.address), draw.address);
    SECHEAP_ASSERT(slot.offset == 0 && draw.state == slot.table->states() + slot.index);
    SECHEAP_ASSERT(slot.state == map::kDrawn || slot.state == map::kDrawnFresh);
    SECHEAP_ASSERT(Slab::of(slot.table)->pool.load() == &pool);
  }
  for (Slab *slab = pool.queued.front(); slab; slab = decltype(pool.queued)::after(slab))
    SECHEAP_ASSERT(slab->stage == Slab::Stage::Queued && slab->pool.load() == &pool);
}

} // namespace secheap::heap

#endif
