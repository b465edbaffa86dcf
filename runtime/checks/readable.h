// Whether a rule may follow a pointer that is meant for the kernel. A wild one must still give
// EFAULT, and asking the kernel would be a system call that the program's sandbox may forbid.
#pragma once

#include "base/bits.h"

namespace secheap::checks {

// True within a live block, the caller's stack and a loaded module. False says nothing.
bool isReadable(uintptr_t address, size_t bytes);

} // namespace secheap::checks
