// An arena is a pool for each lane, with their slabs, behind one lock. Threads take that lock once
// for a batch of draws, and busy threads spread over several arenas.
#pragma once

#include "heap/budget.h"
#include "heap/slab.h"

namespace secheap::heap {

class Arena {
public:
  enum class Use : uint8_t {
    Shared,
    Isolated,     // It shares no addresses with any other.
    Inaccessible, // Nor does this, whose slabs are for blocks of no bytes.
    Lending,      // Its slabs are on loan to the supplier.
  };

  // Null if there is no memory. An arena lasts as long as the process.
  static Arena *create(Use use = Use::Shared);

  // Newest first. The list needs no lock.
  static Arena *first();
  Arena *next() const { return older; }

  // Makes up to `wanted` draws, and returns how many. Unless `isExact`, the slots may be those of a
  // larger class. The caller of the first holds the lock.
  size_t draw(Lane lane, bool isExact, Draw *out, size_t wanted, Shape &shape);
  bool drawOne(Lane lane, bool isExact, Draw &slot, Shape &shape);

  // Queues or releases a slab whose count has come due.
  void attend(Slab &slab);

  // An audit ends each decay period. It makes up for lost counts, and returns the pages of slots
  // that lie idle. It goes on in later calls, and the one that finishes it returns true.
  void beginAudit();
  bool audit(const Deadline &deadline);

  // For sweeps, as their namesakes in heap.h. But shedHeld() returns how many slabs are left.
  void reviewSwept(Slab &slab);
  size_t shedHeld();
  void beginThinning();
  bool thin(const Deadline &deadline);

  // Releases or purges every slab that it can. True if there was any.
  bool trim();

  // Frees every block at once. No thread may be using the arena, or hold draws from it.
  void clear();

  // For the supplier: a new slab, or null if there is no memory; and the end of one that is empty.
  Slab *lend(Lane lane);
  void takeBack(Slab &slab);

  // The states become the record again, and the arena a shared one.
  void endLoans();

  template <class Visit> void forEachSlab(Visit visit) {
    const os::Locked locked(lock);
    slabs.forEach(visit);
  }

  // Locks them all, or unlocks them all.
  static void visitLocks(os::LockVisitor visit);

  os::Lock lock;
  Annex annex;

private:
  using SlabList = List<Slab, &Slab::inArena>;

  struct LaneState {
    Shape shape;
    uint32_t slabCount;
    uint32_t slabsToFill; // How many it took to fill the pool.
    uint32_t idlePeriods;
    uint32_t mostBits; // That there is room for, if it has been widened.
    Pool<Slab> pool;   // Its slots follow.
  };

  LaneState *openLane(Lane lane);
  void patrol(size_t drawnBytes);
  void widenPool(Lane lane);
  void narrowPool(LaneState &state);
  RunStore &runsFor(Bucket bucket);
  Slab *addSlab(Lane lane);
  void unlist(Slab &slab);
  void releaseSlab(Slab &slab);
  bool review(Slab &slab, bool recounts);
  void drain(LaneState &state);
  void drainAll();
  void visitOwnLocks(os::LockVisitor visit);

  Use use;
  RunStore ownRuns; // If it shares none.
  Arena *older;
  SlabList slabs; // The next to be audited first.
  size_t slabCount;
  size_t unaudited;
  Slab *unthinned; // The first.
  Slab *patrolled; // The next.
  ptrdiff_t patrolCredit;
  Stream stream;
  LaneState *lanes[]; // As many as are in use.
};

} // namespace secheap::heap
