// A thread's queues, their storage, and the arena that fills them.
#pragma once

#include "heap/queues.h"
#include "os/lock.h"

namespace secheap::heap {

void startThreadCaches();

// As Arena::drawOne, through the thread's queue, which it refills if that is empty.
bool drawOrRefill(Lane lane, bool isExact, Draw &slot, Shape &shape);

// In a forked child, whose other threads are gone and whose own queues its parent knows. Their
// slots come back at the next refill, so a child that only calls exec pays nothing.
void abandonThreadCaches();

// Gives the calling thread's queued slots back.
void flushThreadCache();

void visitThreadCacheLock(os::LockVisitor visit);

} // namespace secheap::heap
