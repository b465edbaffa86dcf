// Which of glibc's records to check around each call.
#pragma once

#include "shadow/arenas.h"
#include "shadow/cache_copy.h"
#include "shadow/headers.h"

namespace secheap::shadow::glibc {

// The arena that served this thread last.
extern SECHEAP_HIDDEN SECHEAP_THREAD_LOCAL Arena *threadArena;

// One call.
class Watch {
public:
  SECHEAP_INLINE Watch(unsigned chosen, size_t size)
      : level(chosen), chunkSize(Chunk::sizeFor(min(size, SIZE_MAX / 2))),
        bin(cacheBinOf(chunkSize)), copy(level == 4 ? CacheCopy::ofThread() : nullptr) {}

  // A call that the tcache serves reads nothing of the arena.
  SECHEAP_INLINE Damage beforeTaking(bool mayUseCache) {
    if (copy && bin < kCacheBins)
      if (const Damage damage = copy->verify(bin))
        return damage;
    const uintptr_t *heads = cacheHeads();
    usesArena = !mayUseCache || !heads || bin >= kCacheBins || heads[bin] == 0;
    return usesArena && threadArena && !isPlainlySound(*threadArena)
               ? checkArena(*threadArena, level, Call::Takes, chunkSize)
               : Damage{};
  }

  // Learns which arena has served the call, and so does the index.
  SECHEAP_INLINE void followArena(uintptr_t block) const {
    const size_t head = Chunk::of(block).head.load();
    if (!usesArena || (head & Chunk::kMapped))
      return;
    if (!(head & Chunk::kInThreadArena))
      threadArena = probed->mainArena;
    else if (Heap::around(block).arena != threadArena)
      threadArena = threadArenaAround(block);
  }

  SECHEAP_INLINE Damage afterTaking(const shadow::index::Block &block, bool isAligned) const {
    followArena(block.start);
    if (!copy)
      return {};
    if (!isAligned)
      return bin < kCacheBins ? copy->follow(bin) : Damage{};
    // It may have taken from the middle of its bin, and freed what it cut off.
    const Damage damage = bin < kCacheBins ? copy->renew(bin) : Damage{};
    return damage ? damage : copy->followAll();
  }

  SECHEAP_INLINE Damage beforeGiving(const shadow::index::Block &block) {
    chunkSize = Chunk::of(block.start).size();
    bin = block.ownsPages ? kCacheBins : cacheBinOf(chunkSize);
    // Below level 3 a small chunk goes to the tcache or a bin, and only one beside it meets the
    // top.
    Arena *arena = arenaOf(block);
    const bool isApart =
        level < 3 && bin < kCacheBins && arena &&
        __atomic_load_n(&arena->bins().top, __ATOMIC_RELAXED) != &Chunk::of(block.start).next();
    return arena && !isApart && !isPlainlySound(*arena)
               ? checkArena(*arena, level, Call::Gives, chunkSize)
               : Damage{};
  }

  SECHEAP_INLINE Damage afterGiving() const {
    return copy && bin < kCacheBins ? copy->follow(bin) : Damage{};
  }

  SECHEAP_INLINE Damage beforeResizing(const shadow::index::Block &block) const {
    Arena *arena = arenaOf(block);
    return arena && !isPlainlySound(*arena) ? checkArena(*arena, level, Call::Takes, chunkSize)
                                            : Damage{};
  }

  Damage afterResizing() const { return copy ? copy->followAll() : Damage{}; }

private:
  SECHEAP_INLINE bool isPlainlySound(const Arena &arena) const {
    return level == 2 && os::isAlone() && &arena == probed->mainArena && isTopPlainlySound();
  }

  unsigned level;
  size_t chunkSize;
  size_t bin;
  CacheCopy *copy;
  bool usesArena = true; // As far as is known.
};

} // namespace secheap::shadow::glibc
