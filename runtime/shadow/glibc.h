// What SecHeap knows of glibc's allocator. probe() confirms it before anything relies on it.
#pragma once

#include "os/lock.h"
#include "os/memory.h"
#include "os/sealed.h"
#include "shadow/allocator.h"
#include "shadow/index.h"

namespace secheap::shadow::glibc {

struct Chunk {
  static constexpr size_t kPreviousInUse = 1;
  static constexpr size_t kMapped = 2;
  static constexpr size_t kInThreadArena = 4;
  static constexpr size_t kLeast = 32;
  static constexpr size_t kHeaderBytes = 16;

  // Other threads may be writing those of a neighbour.
  Atomic<size_t> previousSize;
  Atomic<size_t> head;
  Chunk *forward; // These two only while it is in a bin.
  Chunk *back;

  static Chunk &of(uintptr_t block) { return *pointerTo<Chunk>(block - kHeaderBytes); }
  static constexpr size_t sizeFor(size_t request) { return max(alignUp(request + 8, 16), kLeast); }

  uintptr_t block() const { return addressOf(this) + kHeaderBytes; }
  size_t size() const { return head.load() & ~size_t{7}; }
  uintptr_t end() const { return addressOf(this) + size(); }
  Chunk &next() const { return *pointerTo<Chunk>(end()); }
};

// An arena from its `top` on. What comes before differs between versions.
struct Bins {
  Chunk *top;
  Chunk *lastRemainder;
  Chunk *links[254];
  uint32_t map[4];
  uintptr_t nextArena;
  uintptr_t nextFreeArena;
  size_t threads;
  size_t systemBytes;

  // A bin's two links pose as those of a chunk. Bin 1 is the unsorted one.
  Chunk *bin(size_t number) { return &Chunk::of(addressOf(&links[2 * (number - 1)])); }
};

struct Arena {
  static constexpr uint32_t kNotContiguous = 2;

  os::Lock mutex; // glibc's lock has the same three states.
  uint32_t flags;

  Bins &bins();
};

// The start of each mapping of a thread's arena.
struct Heap {
  Arena *arena;
  Heap *previous;
  size_t bytes;

  static Heap &around(uintptr_t address) {
    return *pointerTo<Heap>(alignDown(address, shadow::index::kArenaBytes));
  }
};

inline constexpr size_t kCacheBins = 64;
inline constexpr size_t kLeastLargeChunk = 1024;

struct Probed {
  Arena *mainArena;
  Bins *mainBins;
  size_t binsOffset;
  uintptr_t mainStart;
  ptrdiff_t cacheOffset; // From the thread pointer to the tcache's address; 0 if there is none.
  size_t headsOffset;    // Within the tcache.
  uintptr_t linkMask;    // All ones where the tcache's links are disguised.

  SECHEAP_INLINE uintptr_t cacheLinkOf(uintptr_t block) const {
    return loadFrom<uintptr_t>(block) ^ (block >> 12 & linkMask);
  }
};
extern SECHEAP_HIDDEN os::Sealed<Probed> probed;

inline Bins &Arena::bins() { return *pointerTo<Bins>(addressOf(this) + probed->binsOffset); }

// The first block in each bin of this thread's tcache. Null if it has none.
SECHEAP_INLINE const uintptr_t *cacheHeads() {
  if (probed->cacheOffset == 0)
    return nullptr;
  const auto cache =
      loadFrom<uintptr_t>(addressOf(__builtin_thread_pointer()) + probed->cacheOffset);
  return cache == 0 ? nullptr : pointerTo<uintptr_t>(cache + probed->headsOffset);
}

// kCacheBins or more if the tcache takes no such chunk.
constexpr size_t cacheBinOf(size_t chunkSize) { return (chunkSize - Chunk::kLeast) / 16; }

// Fills in `probed`, or returns why it cannot. glibc's heap must not have been used yet.
const char *probe(const NextAllocator &allocator);

} // namespace secheap::shadow::glibc
