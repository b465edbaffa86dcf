// When unused memory goes back to the kernel. There is no background thread: malloc and free do the
// work. Idle memory is kept while it is young, is small beside the heap, and sets no new peak.
#pragma once

#include "os/lock.h"

namespace secheap::heap {

// For the bytes of slabs and large blocks. Both may return idle memory, so the caller must hold no
// lock but an arena's.
void noteInUse(size_t bytes);
void noteUnused(size_t bytes);

size_t idleBytes();

// Whether to give back pages that may be wanted again soon. It allows as many as can be faulted in
// again in about 1% of the time, and none for a while if the program asks for more.
bool mayDiscard(size_t bytes);

// Reads the clock, and ends the decay period if it is over. The caller must hold no lock.
void decayIfDue();

// Returns all that can be returned. True if there was any.
bool trim();

// After an allocation of `size` failed: gives up unused addresses too. True if a retry may work.
bool makeRoomFor(size_t size);

// Every lock of heap/ and map/, outermost first.
void visitLocks(os::LockVisitor visit);
void visitLocksAfterSweep(os::LockVisitor visit);

} // namespace secheap::heap
