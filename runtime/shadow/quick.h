// The index's work for malloc and free, inline.
#pragma once

#include "shadow/entry.h"

namespace secheap::shadow::index {

// Adds a small block that plainly overlaps none. False if add() has to do it.
SECHEAP_INLINE bool addQuickly(const Block &block) {
  const size_t granule = granuleOf(block.start);
  Span *span = spanOf(granule);
  const size_t index = granule % kPageEntries;
  const uintptr_t end = block.start + reachOf(block.size);
  const size_t granules = granuleOf(end) - granule;
  if (SECHEAP_UNLIKELY(!span || block.ownsPages || granules >= kLineEntries - 1 ||
                       index >= kPageEntries - kLineEntries || block.start % kAlignment != 0))
    return false;
  EntryPage *page = span->hold();
  if (SECHEAP_UNLIKELY(!page))
    return false;

  const size_t line = index / kLineEntries;
  const uint32_t live = page->liveIn(line);
  uint64_t after = live;
  if (granule % kLineEntries + granules >= kLineEntries)
    after |= uint64_t{page->liveIn(line + 1)} << kLineEntries;
  after = after >> granule % kLineEntries & ((uint64_t{1} << granules) - 1);
  // The next block may start in the granule where this one ends.
  const uint16_t last = page->entries[index + granules].load();
  const bool endsMidway = (granuleOf(end) << geometry->shift) != end;
  bool isClear = after == 0 && !(endsMidway & (last >> kHalfShift == kLive >> kHalfShift));

  const size_t earlier = candidateFor(*page, granule, live);
  if (const uint16_t entry = page->entries[earlier % kPageEntries].acquire(); entry & kLive) {
    const Block before = decode(*page, earlier, entry);
    isClear &= block.start - before.start >= reachOf(before);
  }
  if (SECHEAP_UNLIKELY(!isClear || span->mayBeCrossedAt(index))) {
    span->letGo();
    return false;
  }
  if (granuleOf(end - 1) / kLineEntries != granule / kLineEntries)
    page->margin().covers[line + 1].store(index);
  page->entries[index].release(encode(block, block.size));
  return true;
}

// False unless a live block starts there. Of two racing removals, one fails.
SECHEAP_INLINE bool remove(uintptr_t start, Block &removed) {
  const size_t granule = granuleOf(start);
  Span *span = spanOf(granule);
  if (SECHEAP_UNLIKELY(!span || start >> kAddressBits != 0))
    return false;
  // A live block holds its page, so one that goes meanwhile had no such block.
  const Span::State seen = span->state();
  if (SECHEAP_UNLIKELY(!seen.page()))
    return false;
  Atomic<uint16_t> &place = seen.page()->entries[granule % kPageEntries];
  const uint16_t entry = place.acquire();
  removed = decode(*seen.page(), granule, entry);
  if (SECHEAP_UNLIKELY(!(entry & kLive) || removed.start != start))
    return false;
  if (__libc_single_threaded)
    place.store(entry ^ kLive ^ kRemoved);
  else if (!span->stillHas(seen) || !place.compareAndSwap(entry, entry ^ kLive ^ kRemoved))
    return false;
  span->letGo();
  return true;
}

} // namespace secheap::shadow::index
