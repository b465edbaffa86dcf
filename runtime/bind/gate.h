// Whether malloc and free may take their fast paths. A gate is an operand of a comparison that
// those paths make anyway, so the defences that must see every call cost nothing while they are
// off.
#pragma once

#include "backend/backend.h"

namespace secheap::bind {

// Sizes below these have a class that a queue may serve. Both are 0 while the gate is shut.
struct SizeGate {
  Atomic<size_t> fine;
  Atomic<size_t> coarse;

  SECHEAP_INLINE bool admits(size_t size, heap::SizeClass &sizeClass) const {
    if (SECHEAP_LIKELY(size < fine.load()))
      sizeClass = heap::detail::kFine[size];
    else if (size < coarse.load())
      sizeClass = heap::detail::kCoarse[size];
    else
      return false;
    return true;
  }
};

// All ones, or 0 while the gate is shut.
struct TableGate {
  Atomic<uintptr_t> mask;

  SECHEAP_INLINE bool admits(const map::SlotTable *table) const {
    return (addressOf(table) & mask.load()) != 0;
  }
};

struct Gate {
  SizeGate allocation;
  TableGate release;

  void set(backend::FastPaths paths) {
    const bool open = paths != backend::FastPaths::None;
    allocation.fine.store(open ? heap::detail::kFineLimit : 0);
    allocation.coarse.store(open ? heap::kLargeSize : 0);
    release.mask.store(paths == backend::FastPaths::All ? UINTPTR_MAX : 0);
  }
};

} // namespace secheap::bind
