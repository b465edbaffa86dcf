// The lookups of secheap.h.
#include "entry/api.h"

#include "bind/process.h"

using namespace secheap;

namespace {

constexpr ptrdiff_t kNotInHeap = -1;
constexpr ptrdiff_t kInNoBlock = -2;

SECHEAP_NOINLINE ptrdiff_t describedRange(uintptr_t address) {
  const map::Place place = map::describe(address);
  if (place.kind == map::Place::Foreign)
    return kNotInHeap;
  return place.inBlock() ? static_cast<ptrdiff_t>(place.room()) : kInNoBlock;
}

} // namespace

ptrdiff_t secheap_own_range(const void *p) {
  const map::Probe probe(addressOf(p));
  if (SECHEAP_LIKELY(probe.table->isSlab() && probe.holds(0) && map::isInReach(addressOf(p))))
    return static_cast<ptrdiff_t>(probe.end() - probe.position);
  if (!probe.isInHeap() && bind::process->heapOwner)
    return bind::process->heapOwner->range(p);
  if (!probe.isInHeap() && !map::otherIndex->describe)
    return kNotInHeap;
  return describedRange(addressOf(p));
}

void *secheap_own_base(const void *p) {
  if (bind::process->heapOwner)
    return bind::process->heapOwner->base(p);
  const map::Place place = map::describe(addressOf(p));
  return place.inBlock() ? pointerTo(place.start) : nullptr;
}

SECHEAP_LOOKUP_API(SECHEAP_EXPORT_API)
