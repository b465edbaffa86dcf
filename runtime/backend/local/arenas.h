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

// For a signal handler that has interrupted the thread's own arena, which it must leave alone in
// case it returns. Null once so many draws have come that it cannot be going to.
heap::Arena *arenaForHandlers();

// The arena with the fewest busy threads. Null if there is no memory.
ArenaSeat *takeSeat();
void leaveSeat(ArenaSeat *seat);

void visitSeatLock(os::LockVisitor visit);

} // namespace secheap::backend::local
