// Says what is wrong with a pointer that free or realloc was given.
#pragma once

#include "report/error.h"

namespace secheap::heap {

// For a pointer that failed isSound() or claim(). Looks again, and returns true if it is a sound
// block after all, or is again after a report of its canary; otherwise reports it.
SECHEAP_COLD bool reconsiderFree(uintptr_t address, report::Caller caller);

} // namespace secheap::heap
