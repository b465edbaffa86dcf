// How many bytes a libc call may touch from an address on.
#pragma once

#include "map/lookup.h"
#include "options/options.h"

namespace secheap::checks {

// Errs only towards 0, and calls nothing.
SECHEAP_INLINE size_t quickRoomAt(uintptr_t address, bool /*writes*/) {
  return map::roomAt(address);
}

size_t exactRoomAt(uintptr_t address, bool writes);

// Exact. map::kUnbounded where nothing is known.
SECHEAP_INLINE size_t roomAt(uintptr_t address, bool writes) {
  const size_t room = quickRoomAt(address, writes);
  return SECHEAP_LIKELY(room != 0) ? room : exactRoomAt(address, writes);
}

} // namespace secheap::checks
