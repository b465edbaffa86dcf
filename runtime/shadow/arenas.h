// Levels 2 and 3: an arena's top chunk and bins, under its own mutex.
#pragma once

#include "shadow/damage.h"
#include "shadow/glibc.h"

namespace secheap::shadow::glibc {

// For a block whose header is sound. Null if it is mapped, or its heap names no known arena.
Arena *threadArenaAround(uintptr_t block);
SECHEAP_INLINE Arena *arenaOf(const shadow::index::Block &block) {
  if (block.ownsPages)
    return nullptr;
  return block.note & Chunk::kInThreadArena ? threadArenaAround(block.start) : layout->mainArena;
}

// Before a call that takes a chunk of this size from the arena, or gives it one.
enum class Call : uint8_t { Takes, Gives };
Damage checkArena(Arena &arena, unsigned level, Call call, size_t chunkSize);

} // namespace secheap::shadow::glibc
