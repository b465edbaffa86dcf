// When unused memory goes back to the kernel. There is no background thread: malloc and free do the
// work. Idle memory is kept while it is young, is small beside the heap, and sets no new peak.
#pragma once

#include "base/compiler.h"

namespace secheap::heap {

// For the bytes of slabs and large blocks. Both may return idle memory, so the caller must hold no
// lock but an arena's.
void noteInUse(size_t bytes);
void noteUnused(size_t bytes);

// For memory that was returned early, and is wanted again. If that keeps happening, the peak may
// rise.
void noteMissed(size_t bytes);

size_t idleBytes();

// Whether to give back pages that may be wanted again soon. It allows as many as can be faulted in
// again in about 1% of the time.
bool mayRefault(size_t bytes);

// Reads the clock, and does a little of the work that ends a decay period, if any is due. The
// caller must hold no lock.
void decayIfDue();

} // namespace secheap::heap
