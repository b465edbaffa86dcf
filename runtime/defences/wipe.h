// zero_on_free: a slot that holds no block holds only zeroes, so any other byte there is a mistake.
#pragma once

#include "heap/heap.h"

namespace secheap::defences {

// Reports a slot that is not all zeroes, and wipes it again. The caller must hold no lock.
void checkWiped(uintptr_t slot, size_t bytes, report::Caller caller);

// The same for a slot that is about to be handed out. A large block's was the kernel's to wipe.
SECHEAP_INLINE void requireWiped(heap::Taken &taken) {
  if (taken.isSmall)
    checkWiped(taken.slot.address, taken.slotSize, {"malloc"});
  else
    heap::zeroSparingly(taken.slot.address, taken.dirtyBytes);
  taken.dirtyBytes = 0;
}

} // namespace secheap::defences
