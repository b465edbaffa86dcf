// An arena is a pool for each lane, with their slabs, behind one lock. Threads take that lock
// once for a queue of draws, and busy threads spread over several arenas.
#pragma once

#include "heap/pool.h"
#include "heap/quarantine.h"

namespace secheap::heap {

class Arena {
public:
  enum class Use : uint8_t {
    Shared,
    Isolated, // It shares no addresses with any other.
    Lending,  // Its slabs are on loan to the keeper.
  };

  // Null if there is no memory. An arena lasts as long as the process.
  static Arena *create(Use use = Use::Shared);

  // Of a slab that cannot be released meanwhile.
  static Arena &of(map::SlotTable *table) { return *Slab::of(table)->pool.load()->arena; }

  bool isIsolated() const { return use == Use::Isolated; }

  // A signal handler is running, or has left, in the middle of a change to this arena.
  bool wasInterrupted() const { return lock.wasInterrupted(); }

  // Newest first. The list needs no lock.
  static Arena *first();
  Arena *next() const { return older; }

  // Makes up to `wanted` draws, at most Random::kPieces, and returns how many.
  size_t draw(Lane lane, Draw *out, size_t wanted);

  // For a slab whose countdown has run out. It may have been released since.
  static void attend(Slab *slab);

  // Ends a decay period: makes up for lost counts, and returns the pages of slots that lie idle.
  void audit();

  // After a sweep, which keeps no counts.
  void reviewAll();

  // Releases or purges every slab that it can. True if there was any.
  bool trim();

  // Frees every block at once. No thread may be using the arena, or hold draws from it.
  void clear();

  // For the keeper: a new slab, or null if there is no memory; and the end of one that is empty.
  Slab *lend(Lane lane);
  void takeBack(Slab *slab);

  // The slot tables become the record again, and the arena a shared one.
  void endLoans();

  Quarantine quarantine;
  Link<Arena> whileSpare; // For whoever keeps cleared arenas.

  template <class Visit> void forEachSlab(Visit visit) {
    const os::Locked locked(lock);
    for (Slab *slab = slabs.front(); slab; slab = SlabList::after(slab))
      visit(*slab);
  }

  // Locks them all, or unlocks them all.
  static void visitLocks(os::LockVisitor visit);

private:
  friend struct Pool;
  using SlabList = List<Slab, &Slab::inArena>;

  Random &random() { return stream.get(); }
  template <class Visit> void forEachPool(Visit visit) {
    for (Lane lane = 0; lane < laneCount(); lane++)
      if (pools[lane])
        visit(*pools[lane]);
  }
  void visitOwnLocks(os::LockVisitor visit);
  void reviewEach();
  Pool *poolFor(Lane lane);
  Slab *addSlab(Pool &pool);
  void releaseSlab(Slab *slab);

  os::Lock lock;
  Use use;
  RunStore *runs; // One for each bucket. An isolated arena uses only the untyped one.
  Arena *older;
  SlabList slabs; // The next to be audited first.
  size_t slabCount;
  Stream stream;
  Pool *pools[kMostLanes];
};

} // namespace secheap::heap
