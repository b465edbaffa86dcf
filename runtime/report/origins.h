// track_origins: where blocks were allocated and freed. Each stack is kept once, for good.
#pragma once

#include "map/notes.h"
#include "report/stack.h"

namespace secheap::report {

// Maps the depot. If the kernel refuses, or once it is full, new stacks are not recorded.
void startOrigins();

// Decides whether the block is one of the sample.
void recordAllocation(map::Origin &origin);

void recordFree(map::Origin &origin);

// A stack that was not recorded has no frames.
struct Origins {
  Stack allocated, freed;
};

void originsOf(uintptr_t address, Origins &origins);

} // namespace secheap::report
