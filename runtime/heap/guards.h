// Guard pages in slabs: one at the end of each, and more at random.
//
// A guard marker costs nothing but its system call. A fence, which is a guard made with mprotect,
// costs two of the 65,530 mappings that a process may have, so fences thin out as the heap grows.
#pragma once

#include "heap/heap.h"
#include "heap/run.h"

namespace secheap::heap {

// For a run's first slab. Where slots span pages, a guard takes a whole slot.
void placeGuards(Run &run, size_t slotSize, Random &random);

// Before the run is unmapped.
void forgetGuards(const Run &run);

// For a guard of a large block that could not be made.
void countMissingGuard();

void countGuards(Usage &usage);

} // namespace secheap::heap
