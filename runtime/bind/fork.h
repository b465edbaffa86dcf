// Keeps the heap usable in the child of a program with threads.
#pragma once

namespace secheap::bind {

// The first to be registered run last before a fork and first after it, so that every other handler
// may allocate, also under a lock that another thread holds while it does.
void registerForkHandlers();

} // namespace secheap::bind
