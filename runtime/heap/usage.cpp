#include "heap/guards.h"
#include "heap/reclaim.h"
#include "heap/slab.h"
#include "map/pieces.h"

namespace secheap::heap {

Gauges gauges;

Usage measureUsage() {
  Usage usage = {};
  forEachTable([&](map::SlotTable &table) {
    size_t blocks = 0;
    size_t bytes = 0;
    for (size_t index = 0; index < table.slotCount; index++) {
      if (const map::Slot slot = map::withSize(map::slotIn(table, index)); slot.holdsBlock()) {
        blocks++;
        bytes += slot.blockSize;
      }
    }
    (table.isSlab() ? usage.smallBlocks : usage.largeBlocks) += blocks;
    (table.isSlab() ? usage.smallBytes : usage.largeBytes) += bytes;
    if (table.isSlab()) {
      usage.freeSlots += Slab::of(table).usable - blocks;
      usage.slabBytes += Slab::of(table).run->bytes;
    }
  });
  usage.idleBytes = idleBytes();
  usage.mappedBytes = gauges.mappedBytes.load();
  usage.markers = gauges.markers.load();
  usage.fences = gauges.fences.load() + gauges.inheritedFences.load();
  usage.missingGuards = gauges.missingGuards.load();
  return usage;
}

GuardShare measureGuards() {
  GuardShare share = {0, 0, mostFences(), mostLargeMappings()};
  forEachTable([&](map::SlotTable &table) {
    if (!table.isSlab() || table.isInaccessible)
      return;
    const Run &run = *Slab::of(table).run;
    for (size_t page = 0; page < run.bytes / os::pageSize(); page++, share.slabPages++)
      share.guardPages += run.isGuard(page) && !os::canRead(run.base + page * os::pageSize());
  });
  return share;
}

} // namespace secheap::heap
