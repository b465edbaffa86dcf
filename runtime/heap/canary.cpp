#include "heap/canary.h"

#include "heap/slab.h"

namespace secheap::heap {

size_t Lead::unusualBytes(map::SlotTable &table, uintptr_t block) {
  constexpr size_t kMostLargeLead = 64;
  const size_t page = os::pageSize();
  if (!table.isSlab()) // A guard or a gap lies before its first page.
    return min(block % page, kMostLargeLead);
  const Run &run = *Slab::of(table).run;
  return block == run.base || run.isGuard((block - run.base) / page - 1) ? 0 : sizeof(uint64_t);
}

} // namespace secheap::heap
