// How many bytes a libc call may touch from an address on.
#pragma once

#include "map/lookup.h"
#include "options/options.h"
#include "os/stack_range.h"

namespace secheap::checks {

// Whether check_stack or heap_or_stack_only has a say in a write here.
SECHEAP_INLINE bool mayRefuseOutsideHeap(uintptr_t address) {
  return SECHEAP_UNLIKELY(options->check_stack | options->heap_or_stack_only) &&
         (options->heap_or_stack_only || address - os::stackPointer() < os::kMostStackBytes);
}

// Errs only towards 0, and calls nothing.
SECHEAP_INLINE size_t quickRoomAt(uintptr_t address, bool writes) {
  map::SlotTable *table = map::tableAt(address);
  if (table)
    return map::roomIn(table, address);
  return writes && mayRefuseOutsideHeap(address) ? 0 : map::kUnbounded;
}

size_t exactRoomAt(uintptr_t address, bool writes);

// Exact. map::kUnbounded where nothing is known.
size_t roomAt(uintptr_t address, bool writes);

} // namespace secheap::checks
