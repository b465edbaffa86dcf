// How many bytes a libc call may touch from an address on.
#pragma once

#include "map/other_index.h"
#include "options/options.h"
#include "os/stack_range.h"

namespace secheap::checks {

// The least that a page can be. A program may protect pages of its own blocks, so no check reads a
// page that the call would not.
inline constexpr size_t kLeastPageBytes = 4096;

// Start-up sets this once calls are checked, and nothing but the page map has a say in their room.
// The hottest calls then take a path that asks nothing else.
extern SECHEAP_HIDDEN os::Sealed<bool> isPlain;
// It sets this instead if only check_stack has a say too, which then concerns few calls.
extern SECHEAP_HIDDEN os::Sealed<bool> isPlainOffStack;
// And this if only the index of another allocator's blocks has a say too.
extern SECHEAP_HIDDEN os::Sealed<bool> isShadowed;

// What a call has learnt from those. layout.cmake knows the last by its number.
enum class Lookups : uint8_t { Any, Plain, Shadowed };

SECHEAP_INLINE bool mayBeOwnStack(uintptr_t address) {
  return address - os::stackPointer() < os::kMostStackBytes;
}

// Whether check_stack or heap_or_stack_only has a say in a write here.
SECHEAP_INLINE bool mayRefuseOutsideHeap(uintptr_t address) {
  return SECHEAP_UNLIKELY(options->check_stack | options->heap_or_stack_only) &&
         (options->heap_or_stack_only || mayBeOwnStack(address));
}

// For an address outside the heap. Errs only towards 0.
SECHEAP_INLINE size_t quickRoomElsewhere(uintptr_t address, bool writes) {
  if (SECHEAP_UNLIKELY(map::otherIndex->roomAt))
    if (const size_t room = map::otherIndex->roomAt(address); room != map::kUnbounded)
      return room;
  return writes && mayRefuseOutsideHeap(address) ? 0 : map::kUnbounded;
}

// Errs only towards 0.
SECHEAP_INLINE size_t quickRoomAt(uintptr_t address, bool writes) {
  const map::Probe probe(address);
  const size_t room = map::roomOf(probe);
  return probe.isInHeap() ? room : min(room, quickRoomElsewhere(address, writes));
}

// Exact, but that a stack object's end may yet prove to be stale. map::kUnbounded where nothing is
// known. heap_or_stack_only applies if `isConfined`.
size_t roomAt(uintptr_t address, bool writes, bool isConfined = true);

} // namespace secheap::checks
