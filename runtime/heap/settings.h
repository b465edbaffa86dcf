// What the heap decides at start-up and never changes.
#pragma once

#include "heap/size_class.h"
#include "options/options.h"
#include "os/clock.h"

namespace secheap::heap {

class Arena;
struct Supplier;

// What the defences need of the heap.
struct Demands {
  bool keepsMarks;
  bool keepsOrigins;
  bool wipesSmall;     // See wipe.h.
  bool wipes;          // The same for every slot, and no byte may pass to a large block.
  bool leadsSmall;     // Blocks in slabs have a canary in front too.
  bool guardsEmpty;    // Blocks of no bytes lie in inaccessible slabs.
  bool holdsAddresses; // A large block's may not leave the heap while it is being resized.
  bool alwaysCloses;   // A freed large block becomes inaccessible, whatever that costs.
};

// What malloc needs to know of a class.
struct Shape {
  uint32_t slotSize;
  uint32_t slabMask;   // Slabs are aligned to their size, so it gives a slot's place in its slab.
  uint32_t wipedBytes; // As in map::SlotTable.
};

// The factors are odd.
struct Keys {
  uint64_t canaryMask;
  uint64_t canaryFactors[2];
  uint64_t bucketMask;
  uint64_t bucketFactor;
};

struct Settings {
  const Keys *keys;       // See seed.h.
  uintptr_t queuesOffset; // From the thread pointer: see queues.h.
  uint32_t pointerBuckets;

  Atomic<uint32_t> *generation; // Reads as 0 in a new child; see seed.h.
  os::Clock clock;
  uintptr_t anchor;    // A random address. Regions go below it, and large blocks above.
  size_t largeSpan;    // How far above it they may go.
  bool hasMarkers;     // Guard markers work, and are wanted.
  size_t mostMappings; // vm.max_map_count, as far as that matters.
  Demands demands;
  Arena *emptyBlocks;       // For guardsEmpty.
  const Supplier *supplier; // Usually null.
  Shape shapes[kClassCount];
};

extern SECHEAP_HIDDEN os::Sealed<Settings> settings;

inline Shape shapeOf(SizeClass sizeClass) { return settings->shapes[sizeClass]; }

// How a size class is drawn: one draw chooses among 2^bits stretches of up to `slots` slots.
struct Entropy {
  uint32_t bits;
  uint32_t slots;
};

constexpr Entropy entropyFor(size_t slotSize, const Options &chosen) {
  constexpr unsigned kLeastCapped = 4;
  const auto slots = static_cast<uint32_t>(max<size_t>(chosen.draw_kib * kKiB / slotSize, 1));
  if (chosen.pool_kib == 0)
    return {chosen.entropy_bits, slots};
  // A class counts as the round size that it was made for, not with the room for its canary.
  const size_t nominal = slots * (slotSize - slotSize / 32);
  const unsigned fitting = floorLog2(max<size_t>(chosen.pool_kib * kKiB / nominal, 1));
  return {min(chosen.entropy_bits, max(fitting, kLeastCapped)), slots};
}

} // namespace secheap::heap
