// Level 1: a live chunk's header is as glibc wrote it.
#pragma once

#include "shadow/damage.h"
#include "shadow/glibc.h"

namespace secheap::shadow::glibc {

// The header follows from the block's size and this note: whether the chunk is in a thread's arena,
// and which of the three sizes that such a block can get it has. A mapped chunk has a hash instead.
SECHEAP_INLINE shadow::index::Block describeChunk(uintptr_t start, size_t size) {
  const Chunk &chunk = Chunk::of(start);
  const size_t head = chunk.head.load() & ~Chunk::kPreviousInUse;
  if (SECHEAP_UNLIKELY(head & Chunk::kMapped)) {
    const uint64_t hash =
        (head * 0x9e3779b97f4a7c15 + chunk.previousSize.load()) * 0xd6e8feb86659fd93;
    // From glibc 2.37 on, realloc lets a block grow to the very end of its mapping.
    const uint32_t ends = start + size == chunk.end() ? index::kEndsItsPages : 0;
    return {start, size, static_cast<uint32_t>(hash >> 46) | ends, true};
  }
  const size_t extra = (head & ~Chunk::kInThreadArena) - Chunk::sizeFor(size);
  const size_t steps = extra % 16 == 0 ? min<size_t>(extra / 16, 3) : 3;
  return {start, size, static_cast<uint32_t>(steps | (head & Chunk::kInThreadArena))};
}

// The same for a chunk that is no more than one step larger than it must be. False for any other.
SECHEAP_INLINE bool isUsualChunk(uintptr_t start, size_t size, uint32_t &note) {
  const size_t extra = Chunk::of(start).head.load() - Chunk::sizeFor(size);
  note = extra / 16 | (extra & Chunk::kInThreadArena);
  return (extra & ~(16 | Chunk::kInThreadArena | Chunk::kPreviousInUse)) == 0;
}

// Whether checkHeader() would find nothing. It errs only towards false.
SECHEAP_INLINE bool isPlainlyWhole(const shadow::index::Block &block) {
  const size_t size = Chunk::sizeFor(block.size) + block.note % 4 * 16;
  return (Chunk::of(block.start).head.load() & ~Chunk::kPreviousInUse) ==
             size + (block.note & Chunk::kInThreadArena) &&
         (Chunk::of(block.start + size).head.load() & Chunk::kPreviousInUse);
}

SECHEAP_INLINE Damage checkHeader(const shadow::index::Block &block) {
  const shadow::index::Block now = describeChunk(block.start, block.size);
  if (SECHEAP_UNLIKELY(now.note != block.note || now.ownsPages != block.ownsPages))
    return {"the header of a live chunk has changed", block.start - 8};
  if (block.ownsPages)
    return {};
  // The bit in its own header changes with its neighbour, but the next chunk's is about this one.
  const Chunk &next = Chunk::of(block.start).next();
  if (SECHEAP_UNLIKELY(!(next.head.load() & Chunk::kPreviousInUse)))
    return {"the next chunk's header says that a live chunk is free", addressOf(&next.head)};
  return {};
}

} // namespace secheap::shadow::glibc
