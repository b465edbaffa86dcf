// Each thread's draws, made ahead of need. malloc pops one, and only an empty queue asks the back
// end, so a back end that wants to see every call keeps them empty.
#pragma once

#include "heap/block.h"
#include "heap/bucket.h"

namespace secheap::backend {

// While a block is handed out, the slot this many places behind it is fetched into the cache. The
// storage of a queue extends that far past its end.
inline constexpr size_t kPrefetchDistance = 4;

// Only its thread changes a queue. The atomics order it for a forked child, which takes it over.
struct Queue {
  Atomic<heap::Draw *> next;
  Atomic<heap::Draw *> end;
};

// By lane, and never null: a thread without queues of its own has noQueues, which stay empty.
extern SECHEAP_HIDDEN SECHEAP_THREAD_LOCAL Queue *threadQueues;
extern SECHEAP_HIDDEN Queue noQueues[heap::kMostLanes];

// threadQueues without the call through its descriptor, where it lies in static TLS.
SECHEAP_INLINE Queue *queuesAtFixedOffset() {
  return loadFrom<Queue *>(addressOf(__builtin_thread_pointer()) + heap::settings->queuesOffset);
}

SECHEAP_INLINE bool pop(Queue *queues, heap::Bucket bucket, heap::SizeClass sizeClass,
                        heap::Draw &slot) {
  Queue &queue = queues[heap::laneOf(bucket, sizeClass)];
  heap::Draw *next = queue.next.load();
  if (SECHEAP_UNLIKELY(next == queue.end.load()))
    return false;
  queue.next.store(next + 1);
  slot = *next;
  // The program writes the start of a slot, and the canary lies at its end.
  const uintptr_t coming = next[kPrefetchDistance].address;
  __builtin_prefetch(pointerTo(coming), 1);
  __builtin_prefetch(pointerTo(coming + heap::kSlotSizes[sizeClass] - 1), 1);
  return true;
}

} // namespace secheap::backend
