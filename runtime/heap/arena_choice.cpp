#include "heap/arena_choice.h"

#include "os/process.h"

namespace secheap::heap {
namespace {

constexpr unsigned kMostArenas = 256;

os::Lock lock;
ArenaLoad loads[kMostArenas];
size_t arenaCount;
Atomic<Arena *> shared; // Storing it releases the arena.

// The caller holds `lock`.
bool open(ArenaLoad &load) {
  if (!load.arena)
    load.arena = Arena::create();
  shared.release(loads[0].arena);
  return load.arena != nullptr;
}

} // namespace

void startArenaChoice() { arenaCount = min(2 * os::processorCount(), kMostArenas); }

Arena *sharedArena() {
  if (Arena *arena = shared.acquire())
    return arena;
  const os::Locked locked(lock);
  open(loads[0]);
  return loads[0].arena;
}

Arena *arenaForHandlers() {
  constexpr uint32_t kMostDraws = 4096;
  static Arena *arena;
  static uint32_t draws;
  if (!os::isAlone() || ++draws % kMostDraws == 0)
    return nullptr;
  return arena ? arena : arena = Arena::create();
}

ArenaLoad *joinArena() {
  const os::Locked locked(lock);
  ArenaLoad *best = loads;
  for (size_t index = 1; index < arenaCount; index++)
    if (loads[index].threads < best->threads)
      best = &loads[index];
  if (!open(*best))
    return nullptr;
  best->threads++;
  return best;
}

void leaveArena(ArenaLoad *load) {
  if (!load)
    return;
  const os::Locked locked(lock);
  load->threads--;
}

void visitArenaChoiceLock(os::LockVisitor visit) { visit(lock); }

} // namespace secheap::heap
