#include "map/page_map.h"

#include "map/metadata.h"

namespace secheap::map {
namespace {

SingleSlotTable unused = {{}, {kNeverUsed}};
SingleSlotTable freed = {{}, {kFree}};

// The leaf of a thread that lost the race to add one, kept for the next.
Atomic<Entry *> spareLeaf;

} // namespace

Atomic<Entry *> root[kRootEntries];

bool cover(uintptr_t address, size_t bytes) {
  const size_t last = (address + bytes - 1) >> kLeafShift;
  if (last >= kRootEntries)
    return false;
  for (size_t index = address >> kLeafShift; index <= last; index++) {
    if (root[index].acquire())
      continue;
    Entry *leaf = spareLeaf.exchange(nullptr);
    if (!leaf)
      leaf = allocateMetadata<Entry>(kLeafEntries);
    if (!leaf)
      return false;
    if (!root[index].compareAndSwap(nullptr, leaf))
      spareLeaf.release(leaf);
  }
  return true;
}

void assign(uintptr_t address, size_t bytes, SlotTable *table) {
  SECHEAP_ASSERT(address % kChunkSize == 0 && bytes % kChunkSize == 0);
  for (uintptr_t chunk = address; chunk < address + bytes; chunk += kChunkSize)
    root[chunk >> kLeafShift].acquire()[(chunk >> kChunkShift) % kLeafEntries].release(table);
}

SlotTable *unusedChunks() { return &unused.header; }
SlotTable *freedChunks() { return &freed.header; }

} // namespace secheap::map

// For the inline checks: see secheap/inline_abi.h. An alias must stand beside what it names.
extern "C" SECHEAP_EXPORT decltype(secheap::map::root) __secheap_root_v1
    __attribute__((weak, alias("_ZN7secheap3map4rootE")));
