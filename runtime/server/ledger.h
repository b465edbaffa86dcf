// The record of every block, in the server. Its arguments come from the client, and may be
// anything.
#pragma once

#include "base/random.h"
#include "server/protocol.h"
#include "server/slab.h"

namespace secheap::server {

// Zeroed, aligned and never freed; null if there is no memory.
using Allocate = void *(*)(size_t bytes);

class Ledger {
public:
  // For a ledger that is all zeroes.
  void start(const Shared &memory, Allocate source) {
    shared = memory;
    allocate = source;
  }

  // Null if there is no memory.
  LaneRecord *openLane(heap::SizeClass sizeClass);

  Verdict addLarge(uintptr_t base, size_t bytes);
  Verdict openSlab(LaneRecord &lane, uintptr_t base, Slab *&opened);
  // Takes the next slots of an opening slab. True if they were its last.
  static bool describe(Slab &slab, uint32_t planes);

  Verdict free(uintptr_t address);

  // Makes up to `wanted` draws, and returns how many. Only lack of slots makes it none.
  static size_t draw(LaneRecord &lane, Offer *out, size_t wanted, Random &random);

  // Makes the pooled slots free again.
  void drain(LaneRecord &lane);

  // Has slabs that lie idle released or purged; with `fully`, all that can be.
  void audit(bool fully);

private:
  using SlabList = List<Slab, &Slab::inLedger>;

  Slab **entryAt(uintptr_t address, bool makes);
  Verdict checkVacant(uintptr_t from, uintptr_t to);
  void assign(uintptr_t from, uintptr_t to, Slab *slab);
  Verdict enter(uintptr_t base, size_t bytes, heap::SizeClass sizeClass, Slab *&entered);
  void strike(Slab &slab);
  void strikeLastFreed();
  void markFree(Slab &slab, size_t index);
  bool release(Slab &slab);
  bool purge(Slab &slab) const;
  bool order(Order kind, uintptr_t from, uintptr_t to) const;

  Shared shared;
  Allocate allocate;
  Slab ***root;   // As the page map.
  SlabList slabs; // The next to be audited first.
  size_t slabCount;
  LaneRecord *newestLane;
  // A large block that is resized is freed and added again. So the last to be freed keeps its
  // chunks for now, and the work follows the change rather than the size.
  Slab *lastFreed;
  SlabList spare[heap::kNoClass + 1];
};

} // namespace secheap::server
