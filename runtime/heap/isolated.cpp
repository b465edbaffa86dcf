#include "heap/isolated.h"

#include "heap/arena.h"
#include "heap/large.h"
#include "map/growing_array.h"

namespace secheap::heap {
namespace {

struct Entry {
  Atomic<Handle> handle; // With kClosed, the last that it had. Storing it releases the arena.
  Arena *arena;
  Link<Entry> link;
};
using Entries = map::GrowingArray<Entry>;

// A handle is an entry's number and how often that has been used. It is aligned and has 46 bits,
// for programs that tag their pointers.
constexpr Handle kClosed = 1;
constexpr Handle kIndexUnit = 16;
constexpr Handle kUseUnit = kIndexUnit * Entries::kMost;
constexpr Handle kFirstHandle = Handle{1} << 45;

os::Lock lock;
Entries entries;
size_t entryCount;
List<Entry, &Entry::link> spare; // The longest unused first.

Entry *entryOf(Handle handle) {
  return handle % kIndexUnit == 0 ? entries.find(handle % kUseUnit / kIndexUnit) : nullptr;
}

Entry *takeEntry(Arena *made) {
  const os::Locked locked(lock);
  Entry *entry = made ? entries.make(entryCount) : spare.popFront();
  if (entry && made) {
    entry->arena = made;
    entry->handle.store(entryCount++ * kIndexUnit | kClosed);
  }
  return entry;
}

} // namespace

Handle createIsolated() {
  Entry *entry = takeEntry(nullptr);
  if (Arena *made = entry ? nullptr : Arena::create(Arena::Use::Isolated))
    entry = takeEntry(made);
  if (!entry)
    return 0;
  const Handle handle = kFirstHandle + (entry->handle.load() - kClosed + kUseUnit) % kFirstHandle;
  entry->handle.release(handle);
  return handle;
}

Arena *findIsolated(Handle handle) {
  const Entry *entry = entryOf(handle);
  return entry && entry->handle.acquire() == handle ? entry->arena : nullptr;
}

bool wasIsolated(Handle handle) {
  const Entry *entry = entryOf(handle);
  return entry && entry->handle.load() != 0 && handle / kFirstHandle == 1;
}

Arena *closeIsolated(Handle handle) {
  Entry *entry = entryOf(handle);
  return entry && entry->handle.compareAndSwap(handle, handle | kClosed) ? entry->arena : nullptr;
}

void destroyIsolated(Handle closed) {
  Entry &entry = *entryOf(closed);
  entry.arena->clear();
  releaseLargeOf(entry.arena);
  const os::Locked locked(lock);
  spare.pushBack(&entry);
}

void visitIsolatedLock(os::LockVisitor visit) { visit(lock); }

} // namespace secheap::heap
