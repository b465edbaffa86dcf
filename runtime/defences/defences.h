// The heap, with the optional defences between its steps. This is the allocator of backend=local.
#pragma once

#include "heap/heap.h"

namespace secheap::defences {

// Starts the heap too. Needs the options.
heap::Allocator start();

// The fast paths, with the steps in them. Whatever these refuse is for the allocator's table.
void *allocateQueued(size_t size, heap::Bucket bucket, map::Family family, bool zeroed);
bool releaseSmall(void *block, const heap::Disposal &disposal);

// The canaries under check_neighbours, and all freed memory under zero_on_free.
void checkAtExit();

// As heap::trim, after a sweep. With `fully`, the quarantines are emptied first.
bool trim(bool fully, report::Caller caller);

// These two report a handle that names no heap. The first then returns null.
heap::Arena *findIsolated(heap::Handle handle, report::Caller caller);
void destroyIsolated(heap::Handle handle);

} // namespace secheap::defences
