// A bounded set of hashes. All zeroes is an empty one.
#pragma once

#include "base/atomic.h"

namespace secheap::report {

constexpr uint64_t mixIn(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

// Any thread may look, with no lock. Only the one that has the turn changes it.
class SeenSet {
public:
  static constexpr size_t kMost = 4096;

  bool has(uint64_t hash) const { return entries[indexOf(hash)].load() == keyOf(hash); }
  bool full() const { return count.load() >= kMost; }

  // The set must not be full.
  void add(uint64_t hash) {
    count.add(1);
    entries[indexOf(hash)].store(keyOf(hash));
  }

  void clear() {
    for (Atomic<uint64_t> &entry : entries)
      entry.store(0);
    count.store(0);
  }

private:
  static constexpr size_t kEntries = 2 * kMost; // So a search soon meets an empty one.

  static uint64_t keyOf(uint64_t hash) { return hash | uint64_t{1} << 63; }

  size_t indexOf(uint64_t hash) const {
    size_t index = hash % kEntries;
    while (entries[index].load() != 0 && entries[index].load() != keyOf(hash))
      index = (index + 1) % kEntries;
    return index;
  }

  Atomic<uint64_t> entries[kEntries];
  Atomic<size_t> count;
};

} // namespace secheap::report
