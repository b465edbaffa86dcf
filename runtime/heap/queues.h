// Each thread's draws, made ahead of need. malloc pops one, and only an empty queue asks the arena.
#pragma once

#include "heap/bucket.h"

namespace secheap::heap {

// A slot that was drawn, and is its holder's alone.
struct alignas(16) Draw {
  uintptr_t address;
  Atomic<map::State> *record;
};

// While a block is handed out, the slot this many places behind it is fetched into the cache. The
// storage of a queue extends that far past its end.
inline constexpr size_t kPrefetchDistance = 4;

// All zeroes is an empty one. Only its thread changes it, and a forked child takes it over.
struct Queue {
  Draw *end;
  Shape shape;          // Of the slots in it, which may be those of a larger class.
  Atomic<int32_t> next; // In bytes from the end, so 0 or less. Storing it releases the draws.
  uint16_t drawn;       // By this thread so far, as far as that matters to the size of a batch.
  uint16_t capacity;
};

// By lane, and never null: a thread without queues of its own has noQueues, which stay empty.
extern SECHEAP_HIDDEN SECHEAP_THREAD_LOCAL Queue *threadQueues;

// threadQueues without the call through its descriptor, where it lies in static TLS.
SECHEAP_INLINE Queue *queuesAtFixedOffset() {
  return loadFrom<Queue *>(addressOf(__builtin_thread_pointer()) + settings->queuesOffset);
}

// The program writes the start of a slot, its canary will lie about where that of a block of `size`
// does, and what was wiped of it is read.
SECHEAP_INLINE void prefetch(Draw coming, size_t size, Shape shape) {
  constexpr ptrdiff_t kLine = 64;
  __builtin_prefetch(coming.record, 1);
  __builtin_prefetch(pointerTo(coming.address), 1);
  __builtin_prefetch(pointerTo(coming.address + size + 4), 1);
#pragma GCC unroll 1
  for (ptrdiff_t end = shape.wipedBytes; end > 0; end -= kLine)
    __builtin_prefetch(pointerTo(coming.address + end - 1), 1);
}

SECHEAP_INLINE bool pop(Queue &queue, size_t size, Draw &slot, Shape &shape) {
  const int64_t next = queue.next.load();
  if (SECHEAP_UNLIKELY(next == 0))
    return false;
  const Draw *draws = pointerTo<Draw>(addressOf(queue.end) + next);
  slot = draws[0];
  shape = queue.shape;
  queue.next.store(static_cast<int32_t>(next + sizeof(Draw)));
  // A forked child takes what is left for unwritten.
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  prefetch(draws[kPrefetchDistance], size, shape);
  return true;
}

} // namespace secheap::heap
