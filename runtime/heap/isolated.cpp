#include "heap/isolated.h"

#include "heap/arena.h"
#include "heap/large.h"

namespace secheap::heap {
namespace {

os::Lock lock;
List<Arena, &Arena::whileSpare> spare;

} // namespace

Arena *createIsolated() {
  {
    const os::Locked locked(lock);
    if (Arena *arena = spare.popFront())
      return arena;
  }
  return Arena::create(Arena::Use::Isolated);
}

void destroyIsolated(Arena *arena) {
  arena->clear();
  releaseLargeOf(arena);
  const os::Locked locked(lock);
  spare.pushBack(arena);
}

void visitIsolatedLock(os::LockVisitor visit) { visit(lock); }

} // namespace secheap::heap
