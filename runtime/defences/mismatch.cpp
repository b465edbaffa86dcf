#include "defences/mismatch.h"

namespace secheap::defences {

void reportMismatch(const map::Slot &slot, const heap::Disposal &disposal) {
  const map::Family family = familyOf(slot);
  static constexpr const char *kAllocators[] = {"malloc", "operator new", "operator new[]"};
  report::Error error = {
      report::Kind::AllocDeallocMismatch, disposal.caller, report::Access::Free, slot.start, 0,
      map::describe(slot.start)};
  FixedText<128> detail;
  detail.add("a ").decimal(error.place.size).add("-byte block");
  if (family != disposal.family)
    detail.add(" that came from ").add(kAllocators[static_cast<size_t>(family)]);
  else
    detail.add(", freed as one of ").decimal(disposal.size).add(" bytes");
  error.detail = detail.text();
  report::raise(error);
}

} // namespace secheap::defences
