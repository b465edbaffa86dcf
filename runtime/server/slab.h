// The server's record of one slab or large block, and of one lane.
#pragma once

#include "heap/pool.h"

namespace secheap::server {

// Two bits for each of 64 slots. With neither, a slot is in a pool or unusable. With both, it has
// never been used.
struct SlotBits {
  uint64_t free;
  uint64_t out; // With the client.

  uint64_t onlyFree() const { return free & ~out; }
  uint64_t onlyOut() const { return out & ~free; }
  uint64_t fresh() const { return free & out; }
};

constexpr uint64_t bitOf(size_t index) { return uint64_t{1} << index % map::kScanWidth; }

struct LaneRecord;

struct Slab {
  uintptr_t base;
  size_t bytes;
  uintptr_t states; // As in Message::States. Only the client uses it.
  LaneRecord *lane; // Null for a large block.
  uint32_t magic;
  uint32_t slotSize;
  uint32_t slotCount;
  uint32_t described; // Until it has got to slotCount, the slab is still opening.
  uint32_t usable;
  uint32_t freeCount;
  uint32_t freshCount;
  heap::SizeClass sizeClass;
  bool wasUsed; // Since the last audit.
  bool isPurged;
  heap::Listing listing;
  Link<Slab> inUsed;
  Link<Slab> inFresh;
  Link<Slab> inLedger;

  SlotBits &bitsAt(size_t index) {
    return reinterpret_cast<SlotBits *>(this + 1)[index / map::kScanWidth];
  }
  bool isOpening() const { return described < slotCount; }
  bool isEmpty() const { return freeCount + freshCount == usable; }
  bool isWorthScan() const { return freeCount >= heap::scanThresholdFor(slotSize, usable); }

  // What heap::Pool asks of it.
  struct Slot {
    Slab *slab;
    size_t index;
  };
  struct View {
    Slab *slab;
    size_t count;
    bool isFresh;

    uint64_t maskAt(size_t first) const {
      return isFresh ? slab->bitsAt(first).fresh() : slab->bitsAt(first).onlyFree();
    }
    void take(size_t index) const {
      slab->bitsAt(index).free &= ~bitOf(index);
      slab->bitsAt(index).out &= ~bitOf(index);
    }
    Slot at(size_t index) const { return {slab, index}; }
  };
  View slots(bool fresh) { return {this, slotCount, fresh}; }
  void noteTaken(size_t count, bool fresh) { (fresh ? freshCount : freeCount) -= count; }
  bool endScan() const { return isWorthScan(); }
};

// One lane of one channel.
struct LaneRecord {
  LaneRecord *older;
  heap::SizeClass sizeClass;
  uint32_t slabCount;
  uint32_t slabsToFill;  // How many it took to fill the pool.
  heap::Pool<Slab> pool; // Its slots follow.

  size_t slotSize() const { return heap::kSlotSizes[sizeClass]; }
};

} // namespace secheap::server
