// track_origins: where blocks were allocated and freed. Each stack is kept once, for good.
#pragma once

#include "map/notes.h"

namespace secheap::report {

// Maps the depot. If the kernel refuses, or once it is full, new stacks are not recorded.
void startOrigins();

// Decides whether the block is one of the sample.
void recordAllocation(map::Origin &origin);

void recordFree(map::Origin &origin);

} // namespace secheap::report
