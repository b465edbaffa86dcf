#include "backend/local/careful.h"

#include "heap/arena.h"
#include "heap/inspect.h"
#include "heap/sweep/sweep.h"
#include "heap/zero.h"
#include "report/origins.h"

namespace secheap::backend::local {
namespace {

SECHEAP_COLD void reportMismatch(uintptr_t block, map::Family family, const Disposal &disposal) {
  static constexpr const char *kAllocators[] = {"malloc", "operator new", "operator new[]"};
  report::Error error = {report::Kind::AllocDeallocMismatch,
                         disposal.caller,
                         report::Access::Free,
                         block,
                         0,
                         map::describe(block)};
  FixedText<128> detail;
  detail.add("a ").decimal(error.place.size).add("-byte block");
  if (family != disposal.family)
    detail.add(" that came from ").add(kAllocators[static_cast<size_t>(family)]);
  else
    detail.add(", freed as one of ").decimal(disposal.size).add(" bytes");
  error.detail = detail.text();
  report::raise(error);
}

} // namespace

void noteAllocation(uintptr_t block, const Request &request) {
  map::SlotTable *table = map::tableAt(block);
  const size_t index = table->indexOf(block - table->base.load());
  if (Atomic<uint8_t> *marks = table->marks()) {
    const bool ownsPages =
        request.alignment >= os::pageSize() && request.size % os::pageSize() != 0;
    marks[index].store(static_cast<uint8_t>(request.family) | (ownsPages ? map::kOwnsPages : 0));
  }
  if (map::Origin *origins = table->origins())
    report::recordAllocation(origins[index]);
}

void noteResize(const map::Slot &slot) {
  if (map::Origin *origins = slot.table->origins())
    report::recordAllocation(origins[slot.index]);
}

void checkMatch(uintptr_t block, const map::Slot &slot, const Disposal &disposal) {
  if (!options->check_mismatch)
    return;
  const auto family =
      static_cast<map::Family>(slot.table->marks()[slot.index].load() & map::kFamilyMask);
  if (family != disposal.family || (disposal.size != kAnySize && disposal.size != slot.blockSize()))
    reportMismatch(block, family, disposal);
}

void dispose(uintptr_t block, const map::Slot &slot, report::Caller caller) {
  if (map::Origin *origins = slot.table->origins())
    report::recordFree(origins[slot.index]);
  // A large block has guards for neighbours, is wiped by the kernel, and keeps its address unused.
  if (!heap::settings->isCareful || !slot.table->isSlab())
    return heap::retire(slot, false);
  if (options->check_neighbours)
    heap::checkNeighbours(slot, caller);
  // The whole slot: an overflow that missed the canary must not pass for a write after free.
  if (options->zero_on_free)
    heap::zeroSparingly(block, slot.slotSize);
  if (options->quarantine_kib != 0)
    heap::Arena::of(slot.table).quarantine.hold(block, slot.slotSize, caller);
  else
    heap::retire(slot, options->zero_on_free);
}

} // namespace secheap::backend::local
