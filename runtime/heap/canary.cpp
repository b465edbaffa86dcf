#include "heap/canary.h"

#include "heap/slab.h"

namespace secheap::heap {
namespace {

constexpr size_t kMostLargeLead = 64;

size_t leadBytesOf(map::SlotTable &table, uintptr_t block) {
  const size_t page = os::pageSize();
  if (!table.isSlab()) // A guard or a gap lies before its first page.
    return min(block % page, kMostLargeLead);
  // The block before may have its pages to itself, and protect them.
  if (!settings->demands.leadsSmall || table.isInaccessible || table.classSize % page == 0)
    return 0;
  if (block % page != 0)
    return sizeof(uint64_t);
  const Run &run = *Slab::of(table).run;
  return block == run.base || run.isGuard((block - run.base) / page - 1) ? 0 : sizeof(uint64_t);
}

} // namespace

Lead::Lead(map::SlotTable &table, uintptr_t block)
    : words{block - leadBytesOf(table, block), block} {}

} // namespace secheap::heap
