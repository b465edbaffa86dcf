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
  return block.note & Chunk::kInThreadArena ? threadArenaAround(block.start) : probed->mainArena;
}

// Level 2 for a process's only thread, which uses the first arena and needs no mutex. It errs only
// towards false.
SECHEAP_INLINE bool isTopPlainlySound() {
  const Bins &bins = *probed->mainBins;
  return addressOf(bins.top) - probed->mainStart < bins.systemBytes &&
         bins.top->end() == probed->mainStart + bins.systemBytes;
}

// The same before a small chunk is freed, whose header is sound. That goes to the tcache or a bin,
// unless it lies beside the top.
SECHEAP_INLINE bool isTopPlainlySafeFrom(const shadow::index::Block &block, bool isAlone) {
  const Chunk *next = &Chunk::of(block.start).next();
  if (isAlone && !(block.note & Chunk::kInThreadArena))
    return SECHEAP_LIKELY(probed->mainBins->top != next) || isTopPlainlySound();
  Arena *arena = isAlone ? nullptr : arenaOf(block);
  return arena && __atomic_load_n(&arena->bins().top, __ATOMIC_RELAXED) != next;
}

// Before a call that takes a chunk of this size from the arena, or gives it one.
enum class Call : uint8_t { Takes, Gives };
Damage checkArena(Arena &arena, unsigned level, Call call, size_t chunkSize);

} // namespace secheap::shadow::glibc
