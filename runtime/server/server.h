// backend=server: a second process keeps the record of what is free, and makes the draws.
#pragma once

#include "heap/heap.h"

namespace secheap::server {

// Becomes the supplier of the heap that `slow` serves, which keeps all but the cases of quick.h.
heap::Allocator start(const heap::Allocator &slow);

// False once the heap has gone on without it.
bool isInUse();

// Waits for the verdict on every free so far, if there is a server.
void settleFrees(const char *function);

} // namespace secheap::server
