#include "backend/local/thread_cache.h"

#include "backend/local/arenas.h"
#include "heap/reclaim.h"
#include "map/metadata.h"
#include "os/libc.h"

#include <pthread.h>

namespace secheap::backend::local {
namespace {

using heap::Draw;
using heap::Lane;
using heap::SizeClass;

constexpr size_t kRefillsPerDoubling = 4;
constexpr size_t kFirstCapacity = 8;
constexpr size_t kMostBatch = 64;
constexpr size_t kMostBatchBytes = 32 * kKiB;
// A thread that allocates this little needs no queues, and this little more no arena of its own.
constexpr uint32_t kDrawsWithoutCache = 16;
constexpr uint32_t kRefillsInSharedArena = 256;
constexpr uint32_t kRefillsPerDecayCheck = 16;
constexpr size_t kOwnerLists = 256;

// Four arrays follow, each with an entry for every lane in use.
struct ThreadCache {
  Link<ThreadCache> link;
  const void *owner; // The address of its thread's threadQueues.
  uint32_t forkCount;
  ArenaSeat *seat;

  Queue *queues() { return reinterpret_cast<Queue *>(this + 1); }
  Draw **storage() { return reinterpret_cast<Draw **>(queues() + heap::laneCount()); }
  uint8_t *ramps() { return reinterpret_cast<uint8_t *>(storage() + heap::laneCount()); }
  uint8_t *capacities() { return ramps() + heap::laneCount(); }

  static ThreadCache *create() {
    return static_cast<ThreadCache *>(map::allocateMetadataBytes(
        sizeof(ThreadCache) + heap::laneCount() * (sizeof(Queue) + sizeof(Draw *) + 2)));
  }
};
using CacheList = List<ThreadCache, &ThreadCache::link>;

os::Lock lock;
CacheList owned[kOwnerLists];
CacheList spare;
uint32_t forkCount;
Atomic<bool> hasAbandoned;
pthread_key_t exitKey;
bool hasExitKey;

SECHEAP_THREAD_LOCAL uint32_t refills;
SECHEAP_THREAD_LOCAL bool exiting;

ThreadCache *ownCache() {
  return threadQueues == noQueues ? nullptr : reinterpret_cast<ThreadCache *>(threadQueues) - 1;
}

CacheList &listOf(const void *owner) {
  return owned[(addressOf(owner) * 0x9e3779b97f4a7c15 >> 32) % kOwnerLists];
}

void flush(ThreadCache &cache) {
  for (Lane lane = 0; lane < heap::laneCount(); lane++) {
    Queue &queue = cache.queues()[lane];
    if (queue.next.load() == queue.end.load())
      continue;
    for (Draw *slot = queue.next.load(); slot < queue.end.load(); slot++) {
      // At a fork, a thread may have been halted while it made the first of them live.
      if (map::isLive(slot->state->load()))
        continue;
      map::SlotTable *table = map::tableAt(slot->address);
      slot->state->release(map::kFree);
      if (heap::countFree(table))
        heap::attend(table);
    }
    queue.next.store(queue.end.load());
  }
}

// The caller holds `lock`.
void retire(ThreadCache *cache) {
  flush(*cache);
  leaveSeat(cache->seat);
  cache->seat = nullptr;
  listOf(cache->owner).remove(cache);
  spare.pushFront(cache);
}

template <class IsDead> void retireFrom(CacheList &list, IsDead isDead) {
  for (ThreadCache *cache = list.front(), *next = nullptr; cache; cache = next) {
    next = CacheList::after(cache);
    if (isDead(*cache))
      retire(cache);
  }
}

// Later destructors may still allocate; they then draw one slot at a time.
void onThreadExit(void *) {
  ThreadCache *cache = ownCache();
  threadQueues = noQueues;
  exiting = true;
  const os::Locked locked(lock);
  if (cache)
    retire(cache);
}

SECHEAP_COLD ThreadCache *attachCache() {
  ThreadCache *cache = nullptr;
  {
    const os::Locked locked(lock);
    if (hasAbandoned.exchange(false))
      for (CacheList &list : owned)
        retireFrom(list, [](const ThreadCache &each) { return each.forkCount != forkCount; });
    // A thread that first allocates in the last round of its destructors never says that it ends.
    // It has, though, if we now live at its address.
    const void *self = static_cast<const void *>(&threadQueues);
    retireFrom(listOf(self), [&](const ThreadCache &each) { return each.owner == self; });

    if (!(cache = spare.popFront()) && !(cache = ThreadCache::create()))
      return nullptr;
    for (Lane lane = 0; lane < heap::laneCount(); lane++)
      cache->ramps()[lane] = 0;
    cache->owner = self;
    cache->forkCount = forkCount;
    listOf(self).pushFront(cache);
  }
  threadQueues = cache->queues(); // First, since pthread_setspecific may allocate.
  if (hasExitKey)
    os::libc->services.pthread_setspecific(exitKey, cache);
  return cache;
}

// Batches start at one and double after every few refills, so that a lane that is hardly used holds
// hardly anything.
size_t nextBatch(ThreadCache &cache, Lane lane) {
  uint8_t &ramp = cache.ramps()[lane];
  const size_t batch = size_t{1} << ramp / kRefillsPerDoubling;
  if (2 * batch <= kMostBatch &&
      2 * batch * heap::kSlotSizes[heap::classOfLane(lane)] <= kMostBatchBytes)
    ramp++;
  return batch;
}

// Room for `batch` draws, or null. Most lanes of most threads never need more than the first size.
Draw *storageFor(ThreadCache &cache, Lane lane, size_t batch) {
  if (cache.capacities()[lane] < batch) {
    const size_t capacity = batch <= kFirstCapacity ? kFirstCapacity : kMostBatch;
    Draw *made = map::allocateMetadata<Draw>(capacity + kPrefetchDistance);
    if (!made)
      return nullptr;
    cache.storage()[lane] = made;
    cache.capacities()[lane] = capacity;
  }
  return cache.storage()[lane];
}

} // namespace

void startThreadCaches() {
  heap::settings.value.queuesOffset =
      addressOf(static_cast<void *>(&threadQueues)) - addressOf(__builtin_thread_pointer());
  unsigned key = 0; // The call is checked, and heap_or_stack_only would refuse a global.
  hasExitKey = os::libc->services.pthread_key_create(&key, onThreadExit) == 0;
  exitKey = key;
}

bool drawAndRefill(heap::Bucket bucket, SizeClass sizeClass, Draw &slot) {
  const Lane lane = heap::laneOf(bucket, sizeClass);
  if (++refills % kRefillsPerDecayCheck == 0)
    heap::decayIfDue();
  ThreadCache *cache = ownCache();
  if (SECHEAP_UNLIKELY(!cache) && !exiting && refills > kDrawsWithoutCache) {
    cache = attachCache();
    if (pop(threadQueues, bucket, sizeClass, slot))
      return true;
  }
  if (SECHEAP_UNLIKELY(cache && !cache->seat && refills > kRefillsInSharedArena))
    cache->seat = takeSeat();
  heap::Arena *arena = cache && cache->seat ? cache->seat->arena : sharedArena();
  if (!arena)
    return false;
  if (SECHEAP_UNLIKELY(arena->wasInterrupted()))
    if (heap::Arena *other = arenaForHandlers())
      return other->draw(lane, &slot, 1) != 0;
  const size_t batch = cache ? nextBatch(*cache, lane) : 1;
  Draw *storage = cache ? storageFor(*cache, lane, batch) : nullptr;
  if (!storage)
    return arena->draw(lane, &slot, 1) != 0;

  const size_t count = arena->draw(lane, storage, batch);
  if (count == 0)
    return false;
  for (size_t i = 1; i <= kPrefetchDistance; i++)
    __builtin_prefetch(pointerTo(storage[i].address), 1);
  slot = storage[0];
  // In this order the queue never shows a used slot, wherever a fork halts the thread.
  Queue &queue = cache->queues()[lane];
  queue.end.store(nullptr);
  queue.next.release(storage + 1);
  queue.end.release(storage + count);
  return true;
}

void abandonThreadCaches() {
  forkCount++;
  hasAbandoned.store(true);
  threadQueues = noQueues;
}

void flushThreadCache() {
  if (ThreadCache *cache = ownCache())
    flush(*cache);
}

void visitThreadCacheLock(os::LockVisitor visit) { visit(lock); }

} // namespace secheap::backend::local
