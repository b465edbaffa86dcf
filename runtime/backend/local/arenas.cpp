#include "backend/local/arenas.h"

#include "os/process.h"

namespace secheap::backend::local {
namespace {

constexpr unsigned kMostArenas = 256;

os::Lock lock;
ArenaSeat seats[kMostArenas];
size_t seatCount;
Atomic<heap::Arena *> shared; // Storing it releases the arena.

// The caller holds `lock`.
bool open(ArenaSeat &seat) {
  if (!seat.arena)
    seat.arena = heap::Arena::create();
  shared.release(seats[0].arena);
  return seat.arena != nullptr;
}

} // namespace

void startArenas() { seatCount = min(2 * os::processorCount(), kMostArenas); }

heap::Arena *sharedArena() {
  if (heap::Arena *arena = shared.acquire())
    return arena;
  const os::Locked locked(lock);
  open(seats[0]);
  return seats[0].arena;
}

heap::Arena *arenaForHandlers() {
  constexpr uint32_t kMostDraws = 4096;
  static heap::Arena *arena;
  static uint32_t draws;
  if (!__libc_single_threaded || ++draws % kMostDraws == 0)
    return nullptr;
  return arena ? arena : arena = heap::Arena::create();
}

ArenaSeat *takeSeat() {
  const os::Locked locked(lock);
  ArenaSeat *best = seats;
  for (size_t index = 1; index < seatCount; index++)
    if (seats[index].threads < best->threads)
      best = &seats[index];
  if (!open(*best))
    return nullptr;
  best->threads++;
  return best;
}

void leaveSeat(ArenaSeat *seat) {
  if (!seat)
    return;
  const os::Locked locked(lock);
  seat->threads--;
}

void visitSeatLock(os::LockVisitor visit) { visit(lock); }

} // namespace secheap::backend::local
