// How a block is written into an entry page.
#pragma once

#include "shadow/index.h"
#include "shadow/span.h"

namespace secheap::shadow::index {

// Live, removed, 16 bytes into its granule, three bits of the note, and ten of the size.
inline constexpr uint16_t kLive = 0x8000;
inline constexpr uint16_t kRemoved = 0x4000;
inline constexpr unsigned kHalfShift = 13;
inline constexpr unsigned kNoteShift = 10;
inline constexpr uint16_t kBig = 0x3ff; // The size is in the margin, below the rest of the note.
inline constexpr size_t kAlignment = 16;

SECHEAP_INLINE size_t granuleOf(uintptr_t address) { return address >> geometry->shift; }

// The bytes from its start that nothing else can own.
SECHEAP_INLINE size_t reachOf(size_t size) {
  return max(alignUp(size + geometry->padding, kAlignment), size_t{1} << geometry->shift);
}
SECHEAP_INLINE size_t reachOf(const Block &block) {
  constexpr size_t kLeastPage = 4096;
  return SECHEAP_UNLIKELY(block.ownsPages)
             ? alignUp(block.start + block.size + 1, kLeastPage) - block.start
             : reachOf(block.size);
}

SECHEAP_INLINE uint16_t encode(const Block &block, size_t sizeField) {
  const size_t half = (block.start - (granuleOf(block.start) << geometry->shift)) / kAlignment;
  return kLive | half << kHalfShift | (block.note & 7) << kNoteShift | sizeField;
}

// A big block's word in the margin: whether it owns pages, the rest of its note, its place in the
// line, and its size.
inline constexpr unsigned kBigSizeBits = 42;
inline constexpr uint64_t kPlaces = uint64_t{1} << (kAddressBits - kBigSizeBits);
static_assert(kPlaces == 2 * kLineEntries);

SECHEAP_INLINE uint64_t encodeBig(const Block &block) {
  return uint64_t{block.ownsPages} << 63 | uint64_t{block.note >> 3 & 0x7fff} << kAddressBits |
         block.start / kAlignment % kPlaces << kBigSizeBits | block.size;
}

SECHEAP_INLINE Block decode(const EntryPage &page, size_t granule, uint16_t entry) {
  Block block = {(granule << geometry->shift) + (entry >> kHalfShift & 1) * kAlignment,
                 static_cast<size_t>(entry & kBig), static_cast<uint32_t>(entry >> kNoteShift & 7)};
  if (SECHEAP_UNLIKELY(block.size == kBig)) {
    const uint64_t big = page.margin().bigSizes[granule % kPageEntries / kLineEntries].load();
    // Since the entry was read, its block may have been freed, and another made in the same line.
    // That one's size from this one's start could cover a third block.
    if ((big >> kBigSizeBits) % kPlaces != block.start / kAlignment % kPlaces)
      return {block.start, 0};
    block.size = big % (uint64_t{1} << kBigSizeBits);
    block.note |= (big >> kAddressBits & 0x7fff) << 3;
    block.ownsPages = big >> 63 != 0;
  }
  return block;
}

// The granule of the last live start in the line up to `granule`, or else of the line's cover.
SECHEAP_INLINE size_t candidateFor(const EntryPage &page, size_t granule, uint32_t liveInLine) {
  const uint32_t upTo = liveInLine << (kLineEntries - 1 - granule % kLineEntries);
  if (SECHEAP_LIKELY(upTo != 0))
    return granule - __builtin_clz(upTo);
  return alignDown(granule, kPageEntries) +
         page.margin().covers[granule % kPageEntries / kLineEntries].load();
}

} // namespace secheap::shadow::index
