// The index's work for the usual malloc and free, inline: a small block within one span.
#pragma once

#include "shadow/entry.h"

namespace secheap::shadow::index {

inline constexpr size_t kMostSmall = kFar - kHalf - 1;

// Adds a block that plainly overlaps none. False if add() has to do it. The size is at most
// kMostSmall, and the note below kNoteBits. `padding` is the geometry's, which callers may know.
SECHEAP_INLINE bool addQuickly(uintptr_t start, size_t size, uint32_t note, size_t padding) {
  Span *span = spanAt(start);
  const size_t index = indexOf(start);
  const size_t extent = (start & kHalf) + reachOf(size, padding);
  const size_t count = extent / kGranule;
  if (SECHEAP_UNLIKELY(!span || start % kHalf != 0 || index == 0 || index + count >= kPageEntries))
    return false;
  const Span::State seen = span->state();
  if (SECHEAP_UNLIKELY(!seen.page()))
    return false;

  // The block before may end in the granule where this one starts, and the next start where it
  // ends.
  Atomic<Entry> *entries = seen.page()->entries + index;
  const bool meetsPrevious = ((start & kHalf) == 0) & reachesNext(entries[-1].load(), padding);
  const bool meetsNext = ((extent & kHalf) != 0) & startsAt(entries[count].load(), 0);
  if (SECHEAP_UNLIKELY((meetsPrevious | meetsNext) || isAnyLive(entries, count) ||
                       !span->tryHold(seen)))
    return false;
  const size_t room = (start & kHalf) + size;
  fill(entries, count, firstEntryOf(start, room, note), room << kRoomShift | kInside, kStep);
  return true;
}

// A block that removeQuickly() can take.
struct SmallBlock {
  Block block;
  Span *span;
  Span::State seen;
  Entry first;
  size_t count;
};

SECHEAP_INLINE bool findSmall(uintptr_t start, size_t padding, SmallBlock &found) {
  found.span = spanAt(start);
  if (SECHEAP_UNLIKELY(!found.span || !map::isInReach(start)))
    return false;
  found.seen = found.span->state();
  if (SECHEAP_UNLIKELY(!found.seen.page()))
    return false;
  found.first = found.seen.page()->entries[indexOf(start)].load();
  found.block = decodeSmall(start, found.first);
  found.count = ((start & kHalf) + reachOf(found.block.size, padding)) / kGranule;
  return startsAt(found.first, start) && !mayBeBig(found.first) &&
         indexOf(start) + found.count <= kPageEntries;
}

// Of two racing removals, one fails. A live block holds its page, so one that has gone meanwhile
// had no such block.
SECHEAP_INLINE bool claim(Span &span, Span::State seen, uintptr_t start, Entry first) {
  return SECHEAP_LIKELY(os::isAlone()) ||
         (span.stillHas(seen) &&
          seen.page()->entries[indexOf(start)].compareAndSwap(first, removedStartAt(start)));
}

SECHEAP_INLINE bool removeQuickly(const SmallBlock &found) {
  const uintptr_t start = found.block.start;
  if (SECHEAP_UNLIKELY(!claim(*found.span, found.seen, start, found.first)))
    return false;
  markRemoved(found.seen.page()->entries + indexOf(start), found.count, removedStartAt(start));
  if (SECHEAP_UNLIKELY(found.span->letGo()))
    found.span->retireLater();
  return true;
}

SECHEAP_INLINE bool keepsReach(const SmallBlock &found, size_t size, size_t padding) {
  return size <= kMostSmall && reachOf(size, padding) == reachOf(found.block.size, padding);
}

// For such a size. False if another thread removes the block first.
SECHEAP_INLINE bool resizeQuickly(const SmallBlock &found, size_t size) {
  const uintptr_t start = found.block.start;
  if (!claim(*found.span, found.seen, start, found.first))
    return false;
  const size_t room = (start & kHalf) + size;
  fill(found.seen.page()->entries + indexOf(start), found.count,
       firstEntryOf(start, room, found.block.note), room << kRoomShift | kInside, kStep);
  return true;
}

} // namespace secheap::shadow::index
