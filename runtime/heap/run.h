// A run is a stretch of whole chunks in a region. It holds one slab or large block at a time, and
// waits in its store in between.
#pragma once

#include "base/list.h"
#include "heap/seed.h"
#include "map/page_map.h"

namespace secheap::heap {

inline constexpr size_t kMostSlabPages = 512;
inline constexpr size_t kMostRunBytes = 32 * kMiB;

struct Run {
  uintptr_t base;
  size_t bytes;
  bool zeroed;         // No page has been written since it was mapped or discarded.
  bool idle;           // Waits in its store with its pages still resident.
  bool guarded;        // Its guards were chosen. They stay for as long as the run does.
  uint16_t fenceCount; // How many of them are made with mprotect.
  uint32_t idleSince;  // In decay periods.
  Link<Run> bySize;
  Link<Run> byAge;
  uint64_t guardPages[kMostSlabPages / 64];

  bool isGuard(size_t page) const { return guardPages[page / 64] >> page % 64 & 1; }
  void setGuard(size_t page) { guardPages[page / 64] |= uint64_t{1} << page % 64; }
};

// The sizes of runs: any number of chunks to 8, and then four steps to each power of two.
constexpr size_t runBytesFor(size_t bytes) {
  return alignUp(bytes, max(map::kChunkSize, ceilPowerOfTwo(bytes) / 8));
}

// Addresses never pass from one store to another. All zeroes is an empty one.
class RunStore {
public:
  // `bytes` comes from runBytesFor. Null if there is no memory.
  Run *take(size_t bytes);

  // The run's chunks then count as freed memory. Unless it is zeroed, its pages stay for a while.
  void give(Run *run);

private:
  friend bool unmapFreeRuns();

  static constexpr size_t kSizes = 32;
  bool stock(size_t bytes);

  List<Run, &Run::bySize> runs[kSizes]; // Those with resident pages first.
  RunStore *next = nullptr;
  bool known = false;
};

size_t idleRunBytes();

// Returns the pages of waiting runs to the kernel, oldest first.
void discardIdleRuns(size_t bytes);

// Ends a decay period: discards the runs that have waited through the last `periods` of them.
void ageIdleRuns(uint32_t periods);

// For when the address space has run out. True if there was anything to unmap.
bool unmapFreeRuns();

void visitRunLock(os::LockVisitor visit);

} // namespace secheap::heap
