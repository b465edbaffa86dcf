// An array among the metadata that grows by doubling, and whose elements never move.
#pragma once

#include "base/bits.h"
#include "map/metadata.h"

namespace secheap::map {

// All zeroes is an empty one, and so is a new element. Only make() needs its owner's lock.
template <class T> class GrowingArray {
public:
  static constexpr size_t kMost = size_t{1} << 24;

  // Null if it has not been made.
  T *find(size_t index) const {
    const unsigned part = partOf(index);
    T *elements = index < kMost ? parts[part].acquire() : nullptr;
    return elements ? elements + (index + kFirstPart - (kFirstPart << part)) : nullptr;
  }

  // Null if there is no memory.
  T *make(size_t index) {
    if (index < kMost && !find(index))
      parts[partOf(index)].release(allocateMetadata<T>(kFirstPart << partOf(index)));
    return find(index);
  }

private:
  static constexpr size_t kFirstPart = 64;
  static constexpr unsigned partOf(size_t index) { return floorLog2(index / kFirstPart + 1); }

  Atomic<T *> parts[floorLog2(kMost / kFirstPart) + 1];
};

} // namespace secheap::map
