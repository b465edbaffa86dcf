#include "heap/arena.h"

#include "heap/invariants.h"
#include "heap/zero.h"
#include "map/metadata.h"

namespace secheap::heap {
namespace {

constexpr size_t kMostAudited = 1024;
// A pool of slots this large gives their pages back when it lies idle for this many periods.
constexpr size_t kLeastDrainedSlot = 4 * kKiB;
constexpr uint32_t kPeriodsBeforeDrain = 4;

os::Lock listLock;
Atomic<Arena *> newest; // Storing it releases the arena's link.
RunStore sharedRuns[kMostBuckets];

} // namespace

Arena *Arena::create(Use use) {
  struct WithRuns {
    Arena arena;
    RunStore runs;
  };
  auto *made = map::allocateMetadata<WithRuns>();
  if (!made)
    return nullptr;
  Arena *arena = &made->arena;
  arena->use = use;
  arena->runs = arena->isIsolated() ? &made->runs : sharedRuns;
  // Its maker is going to unlock every arena, this one too.
  if (os::holdsEveryLock) {
    os::holdsEveryLock = false;
    arena->visitOwnLocks(os::kLockEach);
    os::holdsEveryLock = true;
  }
  const os::Locked locked(listLock);
  arena->older = newest.load();
  newest.release(arena);
  return arena;
}

Arena *Arena::first() { return newest.acquire(); }

Pool *Arena::poolFor(Lane lane) {
  return pools[lane] ? pools[lane] : pools[lane] = Pool::create(*this, lane);
}

size_t Arena::draw(Lane lane, Draw *out, size_t wanted) {
  const os::Locked locked(lock);
  Pool *pool = poolFor(lane);
  return pool ? pool->draw(out, wanted) : 0;
}

Slab *Arena::lend(Lane lane) {
  const os::Locked locked(lock);
  Pool *pool = poolFor(lane);
  Slab *slab = pool ? addSlab(*pool) : nullptr;
  if (slab) {
    slab->freshFrom = slab->stateCount;
    slab->isOnLoan.store(true);
    pool->prefaultIfGrowing(*slab);
  }
  return slab;
}

void Arena::takeBack(Slab *slab) {
  const os::Locked locked(lock);
  slab->isOnLoan.store(false);
  releaseSlab(slab);
}

void Arena::endLoans() {
  const os::Locked locked(lock);
  use = Use::Shared;
  for (Slab *slab = slabs.front(); slab; slab = SlabList::after(slab)) {
    slab->isOnLoan.store(false);
    for (size_t index = 0; index < slab->stateCount; index++)
      if (slab->table.states()[index].load() == map::kNeverUsed)
        slab->table.states()[index].store(map::kFree);
  }
  reviewEach();
}

// The oldest comes last, so that its run is the first to be used again and none lies idle for ever.
void Arena::reviewEach() {
  for (Slab *slab = slabs.back(), *following = nullptr; slab; slab = following) {
    following = SlabList::before(slab);
    if (slab->pool.load()->review(slab) && !slab->purged && slab->isOnlyHeld())
      slab->purge();
  }
}

void Arena::reviewAll() {
  const os::Locked locked(lock);
  reviewEach();
}

Slab *Arena::addSlab(Pool &pool) {
  Slab *slab = Slab::create(pool.sizeClass, runs[pool.bucket], random());
  if (slab) {
    slab->bucket = pool.bucket;
    slab->isIsolated = isIsolated();
    slab->pool.release(&pool);
    slabs.pushBack(slab);
    slabCount++;
    pool.slabCount++;
  }
  return slab;
}

void Arena::releaseSlab(Slab *slab) {
  slabs.remove(slab);
  slabCount--;
  slab->pool.load()->slabCount--;
  slab->destroy(runs[slab->bucket]);
}

void Arena::attend(Slab *slab) {
  Pool *pool = slab->pool.acquire();
  // The countdown stays run out, so the next free asks again.
  if (!pool || pool->arena->wasInterrupted())
    return;
  const os::Locked locked(pool->arena->lock);
  // A free may count late, when the record has passed to another slab, even to one on loan.
  if (slab->pool.load() == pool && !slab->isOnLoan.load())
    pool->review(slab);
}

void Arena::audit() {
  if (!lock.tryLock())
    return;
  if (use == Use::Lending)
    return lock.unlock();
  forEachPool([](Pool &pool) {
    if (kSlotSizes[pool.sizeClass] >= kLeastDrainedSlot &&
        ++pool.idlePeriods == kPeriodsBeforeDrain)
      pool.drain();
    assertInvariants(pool);
  });
  for (size_t left = min(slabCount, kMostAudited); left != 0; left--) {
    Slab *slab = slabs.popFront();
    slabs.pushBack(slab);
    if (!slab->pool.load()->review(slab) || slab->stage == Slab::Stage::Parked)
      continue;
    // Nothing was freed here, and nothing taken, since the last audit.
    const size_t free = slab->countFree();
    if (free != slab->freeAtAudit)
      slab->purged = false;
    else if (!slab->purged)
      slab->purge();
    slab->freeAtAudit = free;
  }
  lock.unlock();
}

bool Arena::trim() {
  bool any = false;
  const os::Locked locked(lock);
  if (use == Use::Lending)
    return false;
  forEachPool([](Pool &pool) { pool.drain(); });
  for (Slab *slab = slabs.front(), *following = nullptr; slab; slab = following) {
    following = SlabList::after(slab);
    any |= !slab->pool.load()->review(slab) || slab->purge();
  }
  return any;
}

void Arena::clear() {
  const os::Locked locked(lock);
  forEachPool([](Pool &pool) { pool.drain(); });
  while (Slab *slab = slabs.front()) {
    for (size_t index = 0; index < slab->stateCount; index++) {
      Atomic<map::State> &state = slab->table.states()[index];
      if (map::isLive(state.load()) && options->zero_on_free)
        zeroSparingly(slab->run->base + index * slab->slotSize(), slab->slotSize());
      if (state.load() != map::kUnusable)
        state.store(map::kFree);
    }
    slab->freshFrom = slab->stateCount;
    slab->pool.load()->review(slab);
  }
}

void Arena::visitOwnLocks(os::LockVisitor visit) {
  quarantine.visitLock(visit);
  visit(lock);
}

// The list stays locked to the end, or an arena that is made meanwhile would be unlocked under its
// user.
void Arena::visitLocks(os::LockVisitor visit) {
  if (visit.isLocking)
    visit(listLock);
  for (Arena *arena = first(); arena; arena = arena->next())
    arena->visitOwnLocks(visit);
  if (!visit.isLocking)
    visit(listLock);
}

} // namespace secheap::heap
