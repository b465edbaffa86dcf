// A thread's queues, their storage, and the arena that fills them.
#pragma once

#include "backend/queues.h"
#include "os/lock.h"

namespace secheap::backend::local {

void startThreadCaches();

// For an empty queue: draws one slot, and refills the queue. False if there is no memory.
bool drawAndRefill(heap::Bucket bucket, heap::SizeClass sizeClass, heap::Draw &slot);

// In a forked child, whose other threads are gone and whose own queues its parent knows. Their
// slots come back at the next refill, so a child that only calls exec pays nothing.
void abandonThreadCaches();

// Gives the calling thread's queued slots back.
void flushThreadCache();

void visitThreadCacheLock(os::LockVisitor visit);

} // namespace secheap::backend::local
