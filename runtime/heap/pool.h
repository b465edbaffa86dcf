// A pool keeps 2^n free slots of one size class. Each draw takes one of them, chosen uniformly, and
// another free slot fills the gap before the next draw. So every allocation has n bits of entropy,
// however full the heap is. All of a pool is protected by its arena's lock.
#pragma once

#include "heap/slab.h"

namespace secheap::heap {

class Arena;

struct Pool {
  Arena *arena;
  uint16_t bucket;
  uint16_t sizeClass;
  uint32_t capacity;
  uint32_t filled;
  uint32_t cursor; // Within `scanning`.
  uint32_t idlePeriods;
  uint32_t slabCount;
  Slab *scanning;
  Slab *fresh; // The slab that still has slots which were never drawn.
  List<Slab, &Slab::inQueue> queued;

  // Null if there is no memory.
  static Pool *create(Arena &arena, Lane lane);

  // Makes up to `wanted` draws, and returns how many. Only lack of memory makes it fewer.
  size_t draw(Draw *out, size_t wanted);

  // Counts a slab's free slots, and parks, queues or releases it. False if it was released.
  bool review(Slab *slab);

  // Makes the pooled slots free again, so that their slabs can be released or purged.
  void drain();

  void prefaultIfGrowing(const Slab &slab) const;

  Draw *slots() { return reinterpret_cast<Draw *>(this + 1); }

private:
  size_t gather(Draw *out, size_t wanted);
};
static_assert(sizeof(Pool) % alignof(Draw) == 0);

} // namespace secheap::heap
