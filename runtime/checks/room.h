// How many bytes a libc call may touch from an address on.
#pragma once

#include "map/lookup.h"
#include "options/options.h"
#include "os/stack_range.h"

namespace secheap::checks {

// Errs only towards 0, and calls nothing.
SECHEAP_INLINE size_t quickRoomAt(uintptr_t address, bool writes) {
  const size_t room = map::roomAt(address);
  if (writes && room == map::kUnbounded &&
      SECHEAP_UNLIKELY(options->check_stack | options->heap_or_stack_only) &&
      (options->heap_or_stack_only || address - os::stackPointer() < os::kMostStackBytes))
    return 0;
  return room;
}

size_t exactRoomAt(uintptr_t address, bool writes);

// Exact. map::kUnbounded where nothing is known.
SECHEAP_INLINE size_t roomAt(uintptr_t address, bool writes) {
  const size_t room = quickRoomAt(address, writes);
  return SECHEAP_LIKELY(room != 0) ? room : exactRoomAt(address, writes);
}

} // namespace secheap::checks
