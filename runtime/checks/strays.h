// A *stray* is a pointer that the program has moved out of its object and kept, as a base from
// which it indexes back in. By chance it may be the start of another object, and must not be held
// to that.
#pragma once

#include "base/compiler.h"

namespace secheap::checks {

void noteStray(uintptr_t pointer);

// It errs only towards true.
bool mayBeStray(uintptr_t pointer);

} // namespace secheap::checks
