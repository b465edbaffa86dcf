// Keeps the heap usable in the child of a program with threads.
#pragma once

namespace secheap::entry {

void registerForkHandlers();

} // namespace secheap::entry
