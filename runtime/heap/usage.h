// How much the heap holds. The fast paths keep no counts, so this reads every slot table.
#pragma once

#include "heap/large.h"

namespace secheap::heap {

struct Usage {
  size_t smallBlocks;
  size_t smallBytes; // As the program asked for them.
  size_t freeSlots;
  size_t slabBytes;
  size_t idleBytes; // Resident, but in no slab or block.
  LargeUse large;
};

Usage measureUsage();

} // namespace secheap::heap
