#include "shadow/arenas.h"

namespace secheap::shadow::glibc {
namespace {

// A walk covers the chunks that the call is sure to touch. It goes on, to this many, for as long as
// the thread has steps left: a long bin must not be walked again for every call.
constexpr size_t kMostWalked = 128;
constexpr size_t kMostStepsSaved = 16384;
constexpr size_t kCallsPerStep = 4;
SECHEAP_THREAD_LOCAL size_t debt; // In calls.

// The end of the arena's memory around an address, or 0 if it is not the arena's.
SECHEAP_INLINE uintptr_t endAround(Arena &arena, uintptr_t address) {
  const Bins &bins = arena.bins();
  if (&arena == probed->mainArena)
    return address - probed->mainStart < bins.systemBytes ? probed->mainStart + bins.systemBytes
                                                          : 0;
  for (const Heap *heap = &Heap::around(addressOf(bins.top)); heap; heap = heap->previous)
    if (address - addressOf(heap) < heap->bytes)
      return addressOf(heap) + heap->bytes;
  return 0;
}

// `to` came from a link of `from`, and is not followed before it is known to be safe.
SECHEAP_INLINE Damage checkStep(Arena &arena, Chunk *bin, Chunk *from, Chunk *to, bool forward) {
  const uintptr_t link = addressOf(forward ? &from->forward : &from->back);
  const uintptr_t address = addressOf(to);
  const uintptr_t end = to == bin ? 0 : endAround(arena, address);
  if (to != bin && (address % 16 != 0 || end < address + Chunk::kLeast))
    return {"a link in a bin leads out of its arena", link};
  if ((forward ? to->back : to->forward) != from)
    return {"a link in a bin is not answered by the chunk that it leads to", link};
  if (to == bin)
    return {};
  if (to->size() < Chunk::kLeast || to->size() % 16 != 0 ||
      to->size() > end - address - Chunk::kHeaderBytes ||
      to->next().previousSize.load() != to->size())
    return {"the size of a free chunk does not match its footer", addressOf(&to->head)};
  if (shadow::index::Block live = {}; shadow::index::find(to->block(), live))
    return {"a bin holds a live block", to->block()};
  return {};
}

SECHEAP_INLINE Damage walk(Arena &arena, size_t number, bool forward, size_t sure) {
  Chunk *bin = arena.bins().bin(number);
  Chunk *from = bin;
  for (size_t count = 0; count <= kMostWalked; count++) {
    Chunk *to = forward ? from->forward : from->back;
    if (const Damage damage = checkStep(arena, bin, from, to, forward))
      return damage;
    if (to == bin)
      break;
    if (count + 1 >= sure) {
      if (debt >= kMostStepsSaved * kCallsPerStep)
        break;
      debt += kCallsPerStep;
    }
    from = to;
  }
  return {};
}

} // namespace

Arena *threadArenaAround(uintptr_t block) {
  // An arena lies in its first heap, which is never unmapped.
  const Heap &heap = Heap::around(block);
  const uintptr_t arena = addressOf(heap.arena);
  if (arena % shadow::index::kArenaBytes > 64)
    return nullptr;
  if (SECHEAP_UNLIKELY(!shadow::index::isInArena(arena))) {
    if (&Heap::around(arena) != &heap)
      return nullptr;
    shadow::index::addArena(arena);
  }
  return heap.arena;
}

Damage checkArena(Arena &arena, unsigned level, Call call, size_t chunkSize) {
  const os::Locked locked(arena.mutex);
  // Where brk has failed, glibc goes on in mappings whose bounds it does not keep.
  if (&arena == probed->mainArena && (arena.flags & Arena::kNotContiguous))
    return {};
  const Chunk &top = *arena.bins().top;
  const uintptr_t end = endAround(arena, addressOf(&top));
  if (end == 0 || top.end() != end)
    return {"the top chunk does not end where its heap does", addressOf(&top.head)};
  if (level < 3)
    return {};
  debt -= debt != 0;
  // Chunks enter a bin at its front, and leave at its back.
  if (call == Call::Gives)
    return walk(arena, 1, true, 1);
  const Damage damage =
      chunkSize < kLeastLargeChunk ? walk(arena, chunkSize / 16, false, 2) : Damage{};
  return damage ? damage : walk(arena, 1, false, 2);
}

} // namespace secheap::shadow::glibc
