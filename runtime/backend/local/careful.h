// The defences that must see each allocation and each free, and so shut the fast paths.
#pragma once

#include "backend/backend.h"

namespace secheap::backend::local {

// Writes the notes of a block that is about to be handed out.
void noteAllocation(uintptr_t block, const Request &request);

// The same for a block that realloc has resized within its slot.
void noteResize(const map::Slot &slot);

// check_mismatch, for a sound block.
void checkMatch(uintptr_t block, const map::Slot &slot, const Disposal &disposal);

// Frees a block that the caller has claimed as held. `slot` is as it was while the block lived.
void dispose(uintptr_t block, const map::Slot &slot, report::Caller caller);

} // namespace secheap::backend::local
