#include "heap/usage.h"

#include "heap/arena.h"
#include "heap/reclaim.h"

namespace secheap::heap {

Usage measureUsage() {
  Usage usage = {};
  for (Arena *arena = Arena::first(); arena; arena = arena->next()) {
    arena->forEachSlab([&](Slab &slab) {
      size_t live = 0;
      for (size_t index = 0; index < slab.freshFrom; index++) {
        if (const map::State state = slab.table.states()[index].load(); map::isLive(state)) {
          live++;
          usage.smallBytes += slab.slotSize() - state;
        }
      }
      usage.smallBlocks += live;
      usage.freeSlots += slab.usable - live;
      usage.slabBytes += slab.run->bytes;
    });
  }
  usage.idleBytes = idleBytes();
  usage.large = largeUse();
  return usage;
}

} // namespace secheap::heap
