// The isolated heaps of secheap.h. Each is an arena that no thread keeps draws from.
#pragma once

#include "heap/arena.h"

namespace secheap::backend::local {

// Null if there is no memory.
heap::Arena *createIsolated();

void destroyIsolated(heap::Arena *arena);

void visitIsolatedLock(os::LockVisitor visit);

} // namespace secheap::backend::local
