// zero_on_free: a slot that holds no block holds only zeroes, so any other byte there is a mistake.
#pragma once

#include "report/error.h"

namespace secheap::heap {

// Reports a slot that is not all zeroes, and wipes it again. The caller must hold no lock.
void checkWiped(uintptr_t slot, size_t bytes, report::Caller caller);

} // namespace secheap::heap
