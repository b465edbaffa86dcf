// An entry page holds the entries of one span of addresses. Pages are never unmapped, so a lookup
// may read one that has meanwhile gone to another span. Nothing here takes a lock.
#pragma once

#include "map/other_index.h"

namespace secheap::shadow::index {

using map::other::Entry;
using map::other::kPageEntries;

inline constexpr size_t kLineEntries = 64;
inline constexpr size_t kLines = kPageEntries / kLineEntries;
inline constexpr unsigned kPageShift = 12;

// A block that its entries cannot describe. The bits above each address hold the rest: see entry.h.
struct BigRecord {
  Atomic<uint64_t> start;
  Atomic<uint64_t> end;
};

// What does not fit the page. An entry says when its line's record is valid.
struct Margin {
  BigRecord records[kLines];
  Atomic<uintptr_t> nextSpare;
  uint16_t uses;
};

struct alignas(1 << kPageShift) EntryPage {
  Atomic<Entry> entries[kPageEntries];

  // All zeroes; null if there is no memory.
  static EntryPage *take();
  // It must have no live entry.
  void giveBack();

  SECHEAP_INLINE Margin &margin() const {
    const uintptr_t segment = alignDown(addressOf(this), kSegmentBytes);
    const size_t number = (addressOf(this) - segment - kFirstPage) / sizeof(EntryPage);
    return pointerTo<Margin>(segment + kGuardBytes)[number];
  }

  // A segment is a guard, the margins, the pages, and a guard.
  static constexpr size_t kSegmentBytes = 4 * kMiB;
  static constexpr size_t kGuardBytes = 64 * kKiB;
  static constexpr size_t kFirstPage = 576 * kKiB;
};
static_assert(sizeof(EntryPage) == size_t{1} << kPageShift);

size_t entryPagesInUse();

} // namespace secheap::shadow::index
