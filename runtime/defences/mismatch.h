// check_mismatch: a block must be freed by the family of functions that made it, and a sized delete
// must name its size. That stops a delete through the wrong type, and a confusion of one object
// with an array of them.
#pragma once

#include "heap/heap.h"

namespace secheap::defences {

SECHEAP_INLINE uint8_t marksFor(const heap::Request &request) {
  const bool ownsPages = request.alignment >= os::pageSize() && request.size % os::pageSize() != 0;
  return static_cast<uint8_t>(request.family) | (ownsPages ? map::kOwnsPages : 0);
}

SECHEAP_INLINE map::Family familyOf(const map::Slot &slot) {
  return static_cast<map::Family>(slot.table->marks()[slot.index()].load() & map::kFamilyMask);
}

SECHEAP_INLINE bool matches(const map::Slot &slot, const heap::Disposal &disposal) {
  return !options->check_mismatch ||
         (familyOf(slot) == disposal.family &&
          (disposal.size == heap::kAnySize || disposal.size == slot.blockSize));
}

SECHEAP_COLD void reportMismatch(const map::Slot &slot, const heap::Disposal &disposal);

} // namespace secheap::defences
