// Counts the blocks of a running process. Its fast paths keep no counts, so this reads the records
// that they do keep. The result is exact for a process that is at rest meanwhile.
#pragma once

#include "LiveRuntime.h"

#include "entry/figures.h"

namespace secheap::command {

/// Fills in the figures of memory and guards, for SecHeap's own heap.
void countHeap(const LiveRuntime &Runtime, entry::Figures &Into);

/// The same for backend=shadow, whose index must be on.
void countIndex(const LiveRuntime &Runtime, entry::Figures &Into);

} // namespace secheap::command
