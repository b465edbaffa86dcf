// What the heap decides at start-up and never changes.
#pragma once

#include "heap/size_class.h"
#include "options/options.h"
#include "os/clock.h"

namespace secheap::heap {

struct Keeper;

struct Settings {
  uint64_t canaryKeys[2];
  uintptr_t queuesOffset; // From the thread pointer: see backend/queues.h.
  uint64_t bucketKeys[2];
  uint32_t pointerBuckets;
  Atomic<uint32_t> *generation; // Reads as 0 in a new child; see seed.h.
  os::Clock clock;
  uintptr_t anchor; // A random address. Regions go below it, and large blocks above.
  bool hasMarkers;  // Guard markers work, and are wanted.
  bool keepsMarks;
  bool sweeps;
  bool isCareful;       // Some option needs to see every allocation or every free.
  const Keeper *keeper; // Usually null.
  uint8_t entropyBits[kClassCount];
};

extern SECHEAP_HIDDEN os::Sealed<Settings> settings;

// Needs the options. Nothing else in heap/ may run before it.
void start();

// Somewhere that is probably vacant, and unrelated to any other mapping.
uintptr_t randomAddress();

uint8_t entropyBitsFor(size_t slotSize, const Options &chosen);

} // namespace secheap::heap
