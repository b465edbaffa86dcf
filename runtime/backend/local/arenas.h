// Which arena a thread draws from. Quiet threads share the first; busy ones spread over up to two
// for each processor, so that thousands of threads cost no more pools than a few.
#pragma once

#include "heap/arena.h"

namespace secheap::backend::local {

struct ArenaSeat {
  heap::Arena *arena;
  size_t threads;
};

void startArenas();

// Null if there is no memory.
heap::Arena *sharedArena();

// The arena with the fewest busy threads. Null if there is no memory.
ArenaSeat *takeSeat();
void leaveSeat(ArenaSeat *seat);

void visitSeatLock(os::LockVisitor visit);

} // namespace secheap::backend::local
