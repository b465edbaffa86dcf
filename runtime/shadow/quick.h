// The index's work for malloc and free, inline.
#pragma once

#include "shadow/entry.h"

namespace secheap::shadow::index {

// Adds a small block that plainly overlaps none. False if add() has to do it.
SECHEAP_INLINE bool addQuickly(const Block &block) {
  const size_t granule = granuleOf(block.start);
  Stretch *stretch = stretchOf(granule);
  const size_t index = granule % kSheetEntries;
  const uintptr_t end = block.start + reachOf(block.size);
  const size_t granules = granuleOf(end) - granule;
  if (SECHEAP_UNLIKELY(!stretch || block.ownsPages || granules >= kLineEntries - 1 ||
                       index >= kSheetEntries - kLineEntries || block.start % kAlignment != 0))
    return false;
  Sheet *sheet = stretch->hold();
  if (SECHEAP_UNLIKELY(!sheet))
    return false;

  const size_t line = index / kLineEntries;
  const uint32_t live = sheet->liveIn(line);
  uint64_t after = live;
  if (granule % kLineEntries + granules >= kLineEntries)
    after |= uint64_t{sheet->liveIn(line + 1)} << kLineEntries;
  after = after >> granule % kLineEntries & ((uint64_t{1} << granules) - 1);
  // The next block may start in the granule where this one ends.
  const uint16_t last = sheet->entries[index + granules].load();
  const bool endsMidway = (granuleOf(end) << geometry->shift) != end;
  bool isClear = after == 0 && !(endsMidway & (last >> kHalfShift == kLive >> kHalfShift));

  const size_t earlier = candidateFor(*sheet, granule, live);
  if (const uint16_t entry = sheet->entries[earlier % kSheetEntries].acquire(); entry & kLive) {
    const Block before = decode(*sheet, earlier, entry);
    isClear &= block.start - before.start >= reachOf(before);
  }
  if (SECHEAP_UNLIKELY(!isClear || stretch->mayBeSpannedAt(index))) {
    stretch->letGo();
    return false;
  }
  if (granuleOf(end - 1) / kLineEntries != granule / kLineEntries)
    sheet->margin().covers[line + 1].store(index);
  sheet->entries[index].release(encode(block, block.size));
  return true;
}

// False unless a live block starts there. Of two racing removals, one fails.
SECHEAP_INLINE bool remove(uintptr_t start, Block &removed) {
  const size_t granule = granuleOf(start);
  Stretch *stretch = stretchOf(granule);
  if (SECHEAP_UNLIKELY(!stretch || start >> kAddressBits != 0))
    return false;
  // A live block holds its sheet, so one that goes meanwhile had no such block.
  const Stretch::State seen = stretch->state();
  if (SECHEAP_UNLIKELY(!seen.sheet()))
    return false;
  Atomic<uint16_t> &place = seen.sheet()->entries[granule % kSheetEntries];
  const uint16_t entry = place.acquire();
  removed = decode(*seen.sheet(), granule, entry);
  if (SECHEAP_UNLIKELY(!(entry & kLive) || removed.start != start))
    return false;
  if (__libc_single_threaded)
    place.store(entry ^ kLive ^ kRemoved);
  else if (!stretch->stillHas(seen) || !place.compareAndSwap(entry, entry ^ kLive ^ kRemoved))
    return false;
  stretch->letGo();
  return true;
}

} // namespace secheap::shadow::index
