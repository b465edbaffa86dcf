// Which arena a thread draws from. Quiet threads share the first; busy ones spread over up to two
// for each processor, so that thousands of threads cost no more pools than a few.
#pragma once

#include "heap/arena.h"

namespace secheap::heap {

struct ArenaLoad {
  Arena *arena;
  size_t threads;
};

void startArenaChoice();

// Null if there is no memory.
Arena *sharedArena();

// For a signal handler that has interrupted the thread's own arena, which it must leave alone in
// case it returns. Null once so many draws have come that it cannot be going to.
Arena *arenaForHandlers();

// The arena with the fewest busy threads. Null if there is no memory.
ArenaLoad *joinArena();
void leaveArena(ArenaLoad *load);

void visitArenaChoiceLock(os::LockVisitor visit);

} // namespace secheap::heap
