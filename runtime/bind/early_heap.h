// Serves the allocations that come before the runtime can start: from an IFUNC resolver, while the
// loader is still relocating, and from start-up's own calls into the program. It needs no
// relocation, no thread-local storage and no lock, since there is only one thread.
#pragma once

#include "bind/process.h"

namespace secheap::bind {

// Zeroed. Null once its megabyte is used up, for its blocks are never reused.
void *allocateEarly(size_t size, size_t alignment);

inline bool isEarlyBlock(const void *block) { return process->earlyBlocks.holds(addressOf(block)); }
size_t sizeOfEarly(const void *block);

} // namespace secheap::bind
