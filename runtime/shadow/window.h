// The index's work for the commonest blocks, without a branch on their size. A *window* is one
// vector of entries: those of a block, and the one on either side.
#pragma once

#include "base/lanes.h"
#include "shadow/quick.h"

namespace secheap::shadow::index {

inline constexpr size_t kWindowEntries = sizeof(Eight) / sizeof(Entry);
inline constexpr size_t kMostWindowReach = (kWindowEntries - 2) * kGranule;

// The bits of an entry that are set if its room is a granule or more.
inline constexpr Entry kBeyond = static_cast<Entry>(-kStep);

// For one reach, and one half to start in.
struct alignas(64) WindowMasks {
  Entry conflicts[kWindowEntries]; // Any of these bits shows an overlap.
  Entry own[kWindowEntries];
  Entry removed[kWindowEntries];
};

constexpr WindowMasks windowMasksFor(size_t half, size_t reach) {
  WindowMasks masks = {};
  const size_t count = (half + reach) / kGranule;
  for (size_t lane = 1; lane <= count; lane++) {
    masks.conflicts[lane] = kLive;
    masks.own[lane] = UINT16_MAX;
    masks.removed[lane] = lane == 1 ? removedStartAt(half) : kWasInside;
  }
  masks.conflicts[0] = half == 0 ? kBeyond | kStartsMidway : 0;
  masks.conflicts[count + 1] = (half + reach) % kGranule != 0 ? kStartsFirst : 0;
  return masks;
}

inline constexpr struct WindowTable {
  WindowMasks rows[kMostWindowReach / kHalf + 1][2] = {};

  constexpr WindowTable() {
    for (size_t reach = kGranule; reach <= kMostWindowReach; reach += kHalf)
      for (size_t half = 0; half < kGranule; half += kHalf)
        rows[reach / kHalf][half / kHalf] = windowMasksFor(half, reach);
  }
} kWindowTable;

// Other threads may write beside the block, so only a process's one thread
// stores a whole window.
template <Layout kLayout, bool kIsAlone> class Window {
  static constexpr size_t kPadding = paddingOf(kLayout);
  // Added to the entry before a block, this carries into kBeyond if reachesNext() holds by its
  // room.
  static constexpr Entry kToBeyond = (kPadding - 1) << kRoomShift;

public:
  static constexpr size_t kMostSize = kMostWindowReach - kPadding;

  // False if the window would leave its page.
  SECHEAP_INLINE bool open(uintptr_t address) {
    constexpr uintptr_t kStartBits = (uintptr_t{1} << map::kMappedBits) - kHalf;
    start = address;
    if (SECHEAP_UNLIKELY((start & ~kStartBits) ||
                         indexOf(start) - 1 > kPageEntries - kWindowEntries))
      return false;
    if (SECHEAP_UNLIKELY(!(span = spanAt(start))))
      return false;
    seen = span->state();
    if (SECHEAP_UNLIKELY(!seen.page()))
      return false;
    entries = seen.page()->entries + indexOf(start);
    return true;
  }

  // As addQuickly(), for a size up to kMostSize.
  SECHEAP_INLINE bool add(size_t size, uint32_t note) {
    const size_t reach = reachOf(size, kPadding);
    const WindowMasks &masks = masksFor(reach);
    const Eight now = loadFrom<Eight>(addressOf(entries - 1));
    const Eight conflicts = (now + Eight{kToBeyond}) & lanesOf(masks.conflicts);
    if (SECHEAP_UNLIKELY(bitsOf(conflicts == 0) != UINT16_MAX || !span->tryHold(seen, kIsAlone)))
      return false;
    const size_t room = (start & kHalf) + size;
    const Entry inside = room << kRoomShift | kInside;
    const Entry head = firstEntryOf(start, room, note);
    if (kIsAlone) {
      put(now, masks, (inside + kStep * (1 - kLaneNumbers)) & lanesOf(masks.own));
      entries[0].store(head);
    } else {
      fill(entries, countFor(reach), head, inside, kStep);
    }
    return true;
  }

  // False unless a live block starts here that is small enough. Its note may be kNoteBits, which
  // the caller must not take at its word.
  SECHEAP_INLINE bool find(Block &found) {
    first = entries[0].load();
    found = decodeSmall(start, first);
    return SECHEAP_LIKELY(hasStartFlag(first, start)) && SECHEAP_LIKELY(found.size <= kMostSize);
  }

  // For what find() has found. False if another thread was first.
  SECHEAP_INLINE bool remove(const Block &found) {
    const size_t reach = reachOf(found.size, kPadding);
    if (kIsAlone) {
      const WindowMasks &masks = masksFor(reach);
      put(loadFrom<Eight>(addressOf(entries - 1)), masks, lanesOf(masks.removed));
    } else {
      if (SECHEAP_UNLIKELY(!claim(*span, seen, start, first)))
        return false;
      markRemoved(entries, countFor(reach), removedStartAt(start));
    }
    if (SECHEAP_UNLIKELY(span->letGo(kIsAlone)))
      span->retireLater();
    return true;
  }

private:
  SECHEAP_INLINE const WindowMasks &masksFor(size_t reach) const {
    constexpr size_t kScale = sizeof(WindowMasks) / kHalf; // The compiler would divide first.
    return *pointerTo<WindowMasks>(addressOf(&kWindowTable) +
                                   (2 * reach + (start & kHalf)) * kScale);
  }
  SECHEAP_INLINE size_t countFor(size_t reach) const {
    return ((start & kHalf) + reach) / kGranule;
  }
  SECHEAP_INLINE static Eight lanesOf(const Entry *lanes) {
    return *pointerTo<Eight>(addressOf(lanes));
  }
  SECHEAP_INLINE void put(Eight now, const WindowMasks &masks, Eight own) {
    storeTo<Eight>(addressOf(entries - 1), (now & ~lanesOf(masks.own)) | own);
  }

  uintptr_t start;
  Span *span;
  Span::State seen;
  Atomic<Entry> *entries;
  Entry first;
};

} // namespace secheap::shadow::index
