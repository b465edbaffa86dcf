// The quick lookup in the index of another allocator's blocks, which shadow/index.h writes.
//
// Those blocks lie 32 bytes or more apart, so each *granule* of that size has one *entry*, which
// belongs to the block that has its second half. A block may start in either half. It may also end
// in the first half of a granule that is not its own, and then the entry before tells of it.
#pragma once

#include "map/lookup.h"

namespace secheap::map::other {

inline constexpr size_t kGranule = 32;
inline constexpr size_t kHalf = kGranule / 2;

// The top eleven bits are the room from the granule's start to the end of its block, or 0 if it
// has none. shadow/entry.h has the meaning of the lowest four.
using Entry = uint16_t;
inline constexpr Entry kStartsMidway = kHalf;
inline constexpr unsigned kRoomShift = 5;
inline constexpr size_t kFar = 0x7ff; // That much room or more.

// A *span* is a chunk of the page map, and the root and the leaves are as wide as that map's.
inline constexpr size_t kPageEntries = kChunkSize / kGranule;
inline constexpr uint64_t kPageBits = (uint64_t{1} << kAddressBits) - kPageEntries * sizeof(Entry);

struct Span {
  Atomic<uint64_t> word;   // Under kPageBits, the address of its entries, if it has any.
  Atomic<uintptr_t> cover; // The start of the last block that had all of it.
};

// There are kRootEntries of them once the index is on. None is ever removed.
extern SECHEAP_HIDDEN os::Sealed<Atomic<Span *> *> leaves;

// Null if no block has been near. It ignores the same bits as leafAt().
SECHEAP_INLINE Span *spanAt(uintptr_t address) {
  Span *leaf = leaves.value[(address >> kLeafShift) % kRootEntries].acquire();
  if (!leaf)
    return nullptr;
  return leaf + (address >> kChunkShift) % kLeafRows;
}

// The room by the address's own entry alone. False, or 0, if that is not its block's. The entries
// may pass to another span meanwhile, but not while a block is live in this one.
SECHEAP_INLINE bool findLeastRoom(const Span &span, uintptr_t address, size_t &room) {
  const auto *entries = pointerTo<Atomic<Entry>>(span.word.acquire() & kPageBits);
  if (SECHEAP_UNLIKELY(!entries))
    return false;
  const size_t entry = entries[address / kGranule % kPageEntries].load();
  const size_t offset = address % kGranule;
  return SECHEAP_LIKELY(offset >= (entry & kStartsMidway)) &&
         SECHEAP_LIKELY(!__builtin_sub_overflow(entry >> kRoomShift, offset, &room));
}

// It errs only towards false.
SECHEAP_INLINE bool isPlainlyInBlock(uintptr_t address) {
  const Span *span = spanAt(address);
  size_t room = 0;
  return span && findLeastRoom(*span, address, room) && room != 0;
}

// As map::roomAt() and map::hasRoom(), whose stack and global objects count here too.
SECHEAP_INLINE size_t roomAt(uintptr_t address) {
  size_t room = kUnbounded;
  if (const Span *span = spanAt(address);
      span && SECHEAP_UNLIKELY(!findLeastRoom(*span, address, room) || room - 1 >= kFar - kGranule))
    room = otherIndex->roomAt(address);
  return SECHEAP_LIKELY(leafAt(address) == 0) ? room : min(room, map::roomAt(address));
}

SECHEAP_INLINE bool hasRoom(uintptr_t address, size_t bytes) {
  size_t room = 0;
  if (const Span *span = spanAt(address);
      span && SECHEAP_UNLIKELY(!findLeastRoom(*span, address, room) || bytes > room) &&
      bytes > otherIndex->roomAt(address))
    return false;
  return SECHEAP_LIKELY(leafAt(address) == 0) || map::hasRoom(address, bytes);
}

} // namespace secheap::map::other
