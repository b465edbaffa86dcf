// An entry page holds the starts of the blocks in one span of addresses. Pages are never unmapped,
// so a lookup may read one that has meanwhile gone to another span. Nothing here takes a lock.
#pragma once

#include "base/atomic.h"
#include "base/bits.h"
#include "base/lanes.h"

namespace secheap::shadow::index {

inline constexpr size_t kPageEntries = 2048;
inline constexpr size_t kLineEntries = 32;
inline constexpr size_t kLines = kPageEntries / kLineEntries;
inline constexpr unsigned kPageShift = 12;

// What does not fit the page. None of it is ever cleared: an entry says when it is valid.
struct Margin {
  Atomic<uint64_t> bigSizes[kLines]; // Of the one big block that may start in each line.
  Atomic<uint16_t> covers[kLines];   // The last entry whose block reached into each line.
  Atomic<uintptr_t> nextSpare;
  uint16_t uses;
};

struct EntryPage {
  Atomic<uint16_t> entries[kPageEntries]; // The top bit says that a live block starts there.

  // All zeroes; null if there is no memory.
  static EntryPage *take();
  // It must have no live entry.
  void giveBack();

  SECHEAP_INLINE Margin &margin() const {
    const uintptr_t segment = alignDown(addressOf(this), kSegmentBytes);
    const size_t number = (addressOf(this) - segment - kFirstPage) / sizeof(EntryPage);
    return pointerTo<Margin>(segment + kGuardBytes)[number];
  }

  // Other threads write beside these plain loads. Each entry is read whole.
  SECHEAP_INLINE uint32_t liveIn(size_t line) const {
    const auto *parts = reinterpret_cast<const Shorts *>(entries + line * kLineEntries);
    return bitsOf(parts[0] < 0, parts[1] < 0) | bitsOf(parts[2] < 0, parts[3] < 0) << 16;
  }

  // A segment is a guard, the margins, the pages, and a guard.
  static constexpr size_t kSegmentBytes = 4 * kMiB;
  static constexpr size_t kGuardBytes = 64 * kKiB;
  static constexpr size_t kFirstPage = 640 * kKiB;
};
static_assert(sizeof(EntryPage) == size_t{1} << kPageShift);

size_t entryPagesInUse();

} // namespace secheap::shadow::index
