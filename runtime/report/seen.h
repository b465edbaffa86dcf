// A bounded table from hashes to small numbers. All zeroes is an empty one.
#pragma once

#include "base/atomic.h"
#include "report/hash.h"

namespace secheap::report {

// Any thread may look, with no lock. Only the one that has the turn changes it.
class Seen {
public:
  static constexpr size_t kMost = 4096;

  bool find(uint64_t hash, uint16_t &value) const {
    const uint64_t entry = entries[indexOf(hash)].acquire();
    value = static_cast<uint16_t>(entry);
    return entry - value == keyOf(hash);
  }

  size_t size() const { return count.load(); }
  bool full() const { return size() >= kMost; }

  // A table that is full forgets all that it had.
  void add(uint64_t hash, uint16_t value) {
    if (full())
      clear();
    count.add(1);
    entries[indexOf(hash)].release(keyOf(hash) | value);
  }

  void clear() {
    if (count.exchange(0) != 0)
      for (Atomic<uint64_t> &entry : entries)
        entry.store(0);
  }

private:
  static constexpr size_t kEntries = 2 * kMost; // So a search soon meets an empty one.
  static constexpr uint64_t kKeyBits = ~uint64_t{UINT16_MAX};

  static uint64_t keyOf(uint64_t hash) { return (hash | uint64_t{1} << 63) & kKeyBits; }

  size_t indexOf(uint64_t hash) const {
    size_t index = hash % kEntries;
    while (entries[index].load() != 0 && (entries[index].load() & kKeyBits) != keyOf(hash))
      index = (index + 1) % kEntries;
    return index;
  }

  Atomic<uint64_t> entries[kEntries];
  Atomic<size_t> count;
};

} // namespace secheap::report
