#include "heap/arena.h"

#include "heap/invariants.h"
#include "map/metadata.h"
#include "map/pieces.h"
#include "os/libc.h"

namespace secheap::heap {
namespace {

// A class that has grown this far will go on, and blocks touch every page of slots this small.
constexpr size_t kSlabsBeforePrefault = 8;
constexpr size_t kMostPrefaultedSlot = 2112;

os::Lock listLock;
Atomic<Arena *> newest; // Storing it releases the arena's link.
RunStore sharedRuns[kMostBuckets];

} // namespace

Arena *Arena::create(Use use) {
  const size_t bytes = sizeof(Arena) + laneCount() * sizeof(void *);
  auto *arena = static_cast<Arena *>(map::allocateMetadataBytes(bytes));
  if (!arena)
    return nullptr;
  arena->use = use;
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

Arena::LaneState *Arena::openLane(Lane lane) {
  SECHEAP_ASSERT(lane < laneCount());
  if (SECHEAP_LIKELY(lanes[lane]))
    return lanes[lane];
  const Entropy entropy = entropyFor(kSlotSizes[classOfLane(lane)], options.value);
  auto *made = static_cast<LaneState *>(
      map::allocateMetadataBytes(offsetof(LaneState, pool) + Pool<Slab>::bytesFor(entropy)));
  if (made) {
    made->shape = shapeOf(classOfLane(lane));
    made->pool.start(entropy);
  }
  return lanes[lane] = made;
}

// The old record is not used again.
void Arena::widenPool(Lane lane) {
  const LaneState &old = *lanes[lane];
  if (!old.pool.shouldWiden(old.shape.slotSize, old.slabCount))
    return;
  const Entropy wider = {floorLog2(old.pool.width()) + 1, 1};
  if (wider.bits > old.mostBits) {
    void *made =
        map::allocateMetadataBytes(offsetof(LaneState, pool) + Pool<Slab>::bytesFor(wider));
    if (!made)
      return;
    os::libc->memcpy(made, &old,
                     offsetof(LaneState, pool) + Pool<Slab>::bytesFor({wider.bits - 1, 1}));
    lanes[lane] = static_cast<LaneState *>(made);
    lanes[lane]->mostBits = wider.bits;
  }
  lanes[lane]->pool.start(wider);
}

void Arena::narrowPool(LaneState &state) {
  if (state.pool.shouldNarrow(state.shape.slotSize, state.slabCount)) {
    drain(state);
    state.pool.start(entropyFor(state.shape.slotSize, options.value));
  }
}

RunStore &Arena::runsFor(Bucket bucket) {
  return use == Use::Isolated || use == Use::Inaccessible ? ownRuns : sharedRuns[bucket];
}

Slab *Arena::addSlab(Lane lane) {
  const Bucket bucket = lane / kClassCount;
  Slab *slab =
      Slab::create(classOfLane(lane), use == Use::Inaccessible, runsFor(bucket), stream.get());
  if (!slab)
    return nullptr;
  slab->bucket = bucket;
  slab->table.bucket = use == Use::Isolated ? kIsolatedBucket : bucket;
  slab->arena.release(this);
  slabs.pushBack(slab);
  slabCount++;
  LaneState &state = *lanes[lane];
  if (++state.slabCount > kSlabsBeforePrefault && slab->run->zeroed &&
      slab->slotSize() <= kMostPrefaultedSlot &&
      (use == Use::Lending || state.pool.shortfall() == 0))
    slab->run->populate();
  return slab;
}

void Arena::unlist(Slab &slab) {
  LaneState &state = *lanes[slab.lane()];
  state.pool.remove(slab);
  state.slabCount--;
  patrolled = patrolled == &slab ? SlabList::after(&slab) : patrolled;
  unthinned = unthinned == &slab ? SlabList::after(&slab) : unthinned;
  slabs.remove(&slab);
  slabCount--;
}

void Arena::releaseSlab(Slab &slab) {
  unlist(slab);
  slab.destroy(runsFor(slab.bucket));
}

// A free slot may wait long for its next use: pools prefer the slabs that are warm, and a class
// that has its own pool leaves the shared one. So for every few bytes drawn, one that waits is
// looked at.
void Arena::patrol(size_t drawnBytes) {
  constexpr size_t kDrawnPerPatrolled = 8;
  patrolCredit += static_cast<ptrdiff_t>(drawnBytes / kDrawnPerPatrolled);
  while (patrolCredit > 0) {
    Slab *slab = patrolled ? patrolled : slabs.front();
    patrolCredit -= static_cast<ptrdiff_t>(slab->patrol());
    patrolled = SlabList::after(slab);
  }
}

size_t Arena::draw(Lane lane, bool isExact, Draw *out, size_t wanted, Shape &shape) {
  const Lane asked = lane;
  if (SECHEAP_UNLIKELY(!lanes[lane]) && !isExact)
    lane += sharedClassOf(classOfLane(lane)) - classOfLane(lane);
  LaneState *state = openLane(lane);
  if (SECHEAP_UNLIKELY(!state))
    return 0;
  state->idlePeriods = 0;
  shape = state->shape;
  size_t made = 0;
  while ((made += state->pool.draw(out + made, wanted - made, stream.get())) < wanted) {
    Slab *slab = addSlab(lane);
    if (!slab)
      break;
    state->pool.addFresh(*slab);
    if (state->pool.shortfall() != 0)
      state->slabsToFill = state->slabCount;
    else if (outgrowsSharing(shape.slotSize, state->slabCount, state->slabsToFill))
      openLane(asked);
    widenPool(lane);
    state = lanes[lane];
  }
  patrol(made * min<size_t>(shape.wipedBytes, kMostWipedSlot));
  return made;
}

bool Arena::drawOne(Lane lane, bool isExact, Draw &slot, Shape &shape) {
  const os::Locked locked(lock);
  return draw(lane, isExact, &slot, 1, shape) != 0;
}

// Queues or releases a slab. False if it was released.
bool Arena::review(Slab &slab, bool recounts) {
  SECHEAP_ASSERT(slab.arena.load() == this && !slab.isOnLoan.load());
  if (recounts || slab.likelyFree() >= static_cast<int32_t>(slab.usable)) {
    assertInvariants(slab);
    if (slab.recount() == slab.usable) {
      map::acquireScanned(slab.table.states(), slab.table.slotCount);
      releaseSlab(slab);
      return false;
    }
  }
  if (!slab.listing.isInUsed && slab.isWorthScan()) {
    slab.freesBeforeScan = slab.table.frees.load();
    lanes[slab.lane()]->pool.addUsed(slab);
  }
  slab.setDue();
  if (slab.isMedium())
    slab.emptyFreeSlots();
  return true;
}

void Arena::attend(Slab &slab) {
  // The count stays due, so the next free asks again.
  if (lock.wasInterrupted())
    return;
  const os::Locked locked(lock);
  // A free may count late, when the record has passed to another slab, even to one on loan.
  if (slab.arena.load() == this && !slab.isOnLoan.load())
    review(slab, false);
}

void attend(map::SlotTable &table) {
  Slab &slab = Slab::of(table);
  if (Arena *arena = slab.arena.acquire())
    arena->attend(slab);
}

// Makes the pooled slots free again, so that their slabs can be released or purged.
void Arena::drain(LaneState &state) {
  state.pool.drain([&](Draw slot) {
    SECHEAP_ASSERT(slot.record->load() == map::kDrawn || slot.record->load() == map::kDrawnFresh);
    Slab &slab = Slab::of(*map::tableAt(slot.address));
    slot.record->store(map::kFree);
    slab.retaken--;
    slab.isPurged = false;
    review(slab, false);
  });
}

void Arena::drainAll() {
  for (Lane lane = 0; lane < laneCount(); lane++)
    if (lanes[lane])
      drain(*lanes[lane]);
}

void Arena::beginAudit() {
  if (lock.wasInterrupted())
    return;
  const os::Locked locked(lock);
  if (use == Use::Lending)
    return;
  unaudited = min(slabCount, kMostAudited);
  for (Lane lane = 0; lane < laneCount(); lane++)
    if (lanes[lane] && kSlotSizes[classOfLane(lane)] >= kLeastDrainedSlot)
      lanes[lane]->idlePeriods++;
}

bool Arena::audit(const Deadline &deadline) {
  if (lock.wasInterrupted())
    return true;
  const os::Locked locked(lock);
  for (Lane lane = 0; unaudited != 0 && lane < laneCount(); lane++) {
    if (lanes[lane])
      narrowPool(*lanes[lane]);
    if (lanes[lane] && lanes[lane]->idlePeriods == kPeriodsBeforeDrain) {
      if (deadline.hasPassed())
        return false;
      lanes[lane]->idlePeriods++;
      drain(*lanes[lane]);
    }
  }
  for (; (unaudited = min(unaudited, slabCount)) != 0; unaudited--) {
    if (deadline.hasPassed())
      return false;
    unthinned = unthinned == slabs.front() ? SlabList::after(unthinned) : unthinned;
    Slab &slab = *slabs.popFront();
    slabs.pushBack(&slab);
    if (!review(slab, true))
      continue;
    const uint32_t frees = slab.table.frees.load();
    if (frees != slab.freesAtAudit)
      slab.isPurged = false;
    else if (slab.listing.isInUsed && !slab.isPurged) // Nothing was freed since the last audit.
      slab.purge();
    slab.freesAtAudit = frees;
  }
  return true;
}

void Arena::reviewSwept(Slab &slab) {
  const os::Locked locked(lock);
  // A slab that is mostly free will soon be used again, so only one that dangling pointers fill
  // gives up its pages.
  if (slab.arena.load() == this && (slab.isOnLoan.load() || review(slab, true)) &&
      map::countHeld(slab.table) > slab.usable / 2)
    slab.purgeHeld();
}

void Arena::beginThinning() {
  const os::Locked locked(lock);
  unthinned = slabs.front();
}

bool Arena::thin(const Deadline &deadline) {
  const os::Locked locked(lock);
  for (; unthinned && !deadline.hasPassed(); unthinned = SlabList::after(unthinned))
    if (map::countHeld(unthinned->table) > unthinned->usable / 8 * 7)
      unthinned->purgeHeld();
  return !unthinned;
}

size_t Arena::shedHeld() {
  const os::Locked locked(lock);
  slabs.forEach([&](Slab &slab) {
    slab.purgeHeld();
    if (!slab.isOnLoan.load() && slab.isOnlyHeld()) {
      unlist(slab);
      slab.forsake();
    }
  });
  return slabCount;
}

bool Arena::trim() {
  const os::Locked locked(lock);
  if (use == Use::Lending)
    return false;
  const size_t before = slabCount;
  drainAll();
  bool any = false;
  slabs.forEach([&](Slab &slab) { any |= review(slab, true) && slab.purge(); });
  return any || slabCount != before;
}

void Arena::clear() {
  const os::Locked locked(lock);
  drainAll();
  while (Slab *slab = slabs.front()) {
    for (size_t index = 0; index < slab->table.slotCount; index++) {
      Atomic<map::State> &state = slab->table.states()[index];
      if (const map::Slot slot = map::join(map::slotIn(slab->table, index));
          slot.live() && claim(slot))
        erase(slot);
      if (state.load() != map::kUnusable)
        state.store(map::kFree);
    }
    releaseSlab(*slab);
  }
}

Slab *Arena::lend(Lane lane) {
  const os::Locked locked(lock);
  Slab *slab = openLane(lane) ? addSlab(lane) : nullptr;
  if (slab) {
    slab->listing.freshFrom = slab->table.slotCount;
    slab->isOnLoan.store(true);
  }
  return slab;
}

void Arena::takeBack(Slab &slab) {
  const os::Locked locked(lock);
  slab.isOnLoan.store(false);
  releaseSlab(slab);
}

void Arena::endLoans() {
  const os::Locked locked(lock);
  use = Use::Shared;
  slabs.forEach([&](Slab &slab) {
    slab.isOnLoan.store(false);
    for (size_t index = 0; index < slab.table.slotCount; index++)
      if (slab.table.states()[index].load() == map::kNeverUsed)
        slab.table.states()[index].store(map::kFree);
    review(slab, true);
  });
}

void Arena::visitOwnLocks(os::LockVisitor visit) {
  visit(annex.lock);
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
