// The large blocks that were freed last. Their addresses may have left the heap, and then only this
// can explain a fault or a second free. It takes no lock, so an entry can be stale or torn.
#pragma once

#include "base/bits.h"
#include "base/range.h"
#include "map/notes.h"

namespace secheap::map {

struct FreedLarge {
  uintptr_t start;
  size_t size;
  Origin origin;
};

inline constexpr size_t kRememberedLarge = 128;

void rememberFreedLarge(uintptr_t start, size_t size, const Origin &origin);

// From 0 for the last. Its start is 0 if there has been none.
FreedLarge freedLargeAt(size_t age);

// The last that held `address`. Someone else may have mapped it since.
bool findFreedLarge(uintptr_t address, FreedLarge &found);

// Visits those whose addresses serve no new block: the last 128, or as many as make a gigabyte, but
// at least 16.
template <class Visit> void forEachResting(Visit visit) {
  size_t bytes = 0;
  for (size_t age = 0; age < kRememberedLarge && (age < 16 || bytes < 1024 * kMiB); age++) {
    const FreedLarge freed = freedLargeAt(age);
    if (freed.start == 0)
      break;
    bytes += freed.size;
    visit(Range{freed.start, freed.start + freed.size + 1});
  }
}

} // namespace secheap::map
