// The second half of start-up, after attach.h: the options and the heap. It runs at the first
// allocation or in the runtime's constructor, whichever is first.
#pragma once

#include "base/compiler.h"

namespace secheap::bind {

// False while the loader is still relocating, and for calls that start-up itself leads to.
SECHEAP_COLD bool startIfPossible();

} // namespace secheap::bind
