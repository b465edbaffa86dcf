#include "heap/pool.h"

#include "heap/arena.h"
#include "heap/invariants.h"
#include "heap/state_scan.h"
#include "map/metadata.h"

namespace secheap::heap {
namespace {

constexpr size_t kMostPrefaultedSlot = 528;
constexpr size_t kSlabsBeforePrefault = 16;

int64_t scanThreshold(const Slab &slab) { return scanThresholdFor(slab.slotSize(), slab.usable); }

} // namespace

Pool *Pool::create(Arena &arena, Lane lane) {
  const SizeClass sizeClass = classOfLane(lane);
  const uint32_t capacity = uint32_t{1} << settings->entropyBits[sizeClass];
  auto *pool =
      static_cast<Pool *>(map::allocateMetadataBytes(sizeof(Pool) + capacity * sizeof(Draw)));
  if (pool) {
    pool->arena = &arena;
    pool->bucket = lane / kClassCount;
    pool->sizeClass = sizeClass;
    pool->capacity = capacity;
  }
  return pool;
}

// A class that has grown this far will go on, and canaries touch every page of small slots.
void Pool::prefaultIfGrowing(const Slab &slab) const {
  if (slabCount > kSlabsBeforePrefault && slab.run->zeroed &&
      slab.slotSize() <= kMostPrefaultedSlot)
    slab.prefault();
}

// Used slots come before new ones, which keeps the heap small and warm.
size_t Pool::gather(Draw *out, size_t wanted) {
  size_t taken = 0;
  while (taken < wanted) {
    if (scanning) {
      taken += scanning->takeFree(cursor, out + taken, wanted - taken);
      if (taken == wanted)
        break;
      Slab *done = scanning;
      scanning = nullptr;
      done->stage = Slab::Stage::Parked;
      if (done->freedDuringScan)
        review(done);
    } else if ((scanning = queued.popFront())) {
      cursor = 0;
      scanning->stage = Slab::Stage::Scanning;
      scanning->freedDuringScan = false;
      scanning->purged = false;
      scanning->freeAtAudit = 0;
      scanning->table.countdown.store(scanThreshold(*scanning));
    } else if (fresh) {
      taken += fresh->takeFresh(out + taken, wanted - taken);
      if (taken < wanted)
        fresh = nullptr;
    } else if ((fresh = arena->addSlab(*this))) {
      fresh->table.countdown.store(scanThreshold(*fresh));
      if (filled == capacity)
        prefaultIfGrowing(*fresh);
    } else {
      break;
    }
  }
  return taken;
}

size_t Pool::draw(Draw *out, size_t wanted) {
  idlePeriods = 0;
  if (SECHEAP_UNLIKELY(filled < capacity)) {
    filled += gather(slots() + filled, capacity - filled);
    if (filled < capacity)
      return 0;
  }
  const size_t count = gather(out, wanted);
  drawThrough(slots(), capacity, out, count, arena->random());
  return count;
}

bool Pool::review(Slab *slab) {
  assertInvariants(*slab);
  // Frees after this store count towards the next review, and those before it are counted here.
  const int64_t threshold = scanThreshold(*slab);
  slab->table.countdown.store(slab->usable);
  const auto free = static_cast<int64_t>(slab->countFree());
  if (free == slab->usable) {
    acquireScanned(slab->table.states(), slab->stateCount);
    if (slab->stage == Slab::Stage::Queued)
      queued.remove(slab);
    scanning = slab == scanning ? nullptr : scanning;
    fresh = slab == fresh ? nullptr : fresh;
    arena->releaseSlab(slab);
    return false;
  }
  if (slab->stage == Slab::Stage::Scanning) {
    slab->freedDuringScan = true;
  } else if (slab->stage == Slab::Stage::Parked && free >= threshold) {
    slab->stage = Slab::Stage::Queued;
    queued.pushFront(slab);
  }
  int64_t goal = slab->stage == Slab::Stage::Parked ? threshold : slab->usable;
  if (slab->isSpacious()) {
    slab->emptyFreeSlots();
    goal = free + 1;
  }
  slab->table.countdown.subtract(slab->usable - (goal - free));
  return true;
}

void Pool::drain() {
  assertInvariants(*this);
  while (filled != 0) {
    const Draw slot = slots()[--filled];
    map::SlotTable *table = map::tableAt(slot.address);
    slot.state->store(map::kFree);
    if (countFree(table))
      review(Slab::of(table));
  }
}

} // namespace secheap::heap
