#include "backend/local/isolated.h"

#include "heap/large.h"

namespace secheap::backend::local {
namespace {

os::Lock lock;
List<heap::Arena, &heap::Arena::whileSpare> spare;

} // namespace

heap::Arena *createIsolated() {
  {
    const os::Locked locked(lock);
    if (heap::Arena *arena = spare.popFront())
      return arena;
  }
  return heap::Arena::create(heap::Arena::Use::Isolated);
}

void destroyIsolated(heap::Arena *arena) {
  arena->quarantine.empty({"secheap_heap_destroy"});
  arena->clear();
  heap::releaseLargeOf(arena);
  const os::Locked locked(lock);
  spare.pushBack(arena);
}

void visitIsolatedLock(os::LockVisitor visit) { visit(lock); }

} // namespace secheap::backend::local
