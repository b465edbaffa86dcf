// backend=server: a second process keeps the record of what is free, and makes the draws.
#pragma once

#include "heap/heap.h"

namespace secheap::server {

// Becomes the supplier of the heap that `slow` serves, and leaves all but the common cases to that.
heap::Allocator start(const heap::Allocator &slow);

// False once the heap has gone on without it.
bool isInUse();

// Waits for the verdict on every free so far, if there is a server.
void settleFrees(const char *function);

} // namespace secheap::server
