#include "heap/thread_cache.h"

#include "heap/arena_choice.h"
#include "heap/reclaim.h"
#include "map/metadata.h"
#include "os/threads.h"

namespace secheap::heap {
namespace {

constexpr size_t kFirstCapacity = 8;
constexpr size_t kMostBatch = 64;
constexpr size_t kMostBatchBytes = 32 * kKiB;
// A thread that allocates this little needs no queues, and this little more no arena of its own.
constexpr uint32_t kDrawsWithoutCache = 64;
constexpr uint32_t kRefillsInSharedArena = 1024;
constexpr uint32_t kRefillsPerDecayCheck = 16;
constexpr size_t kOwnerLists = 256;

// A queue for every lane in use follows.
struct alignas(16) ThreadCache {
  Link<ThreadCache> link;
  const void *owner; // The address of its thread's threadQueues.
  uint32_t forkCount;
  ArenaLoad *home;

  Queue *queues() { return reinterpret_cast<Queue *>(this + 1); }

  static ThreadCache *create() {
    return static_cast<ThreadCache *>(
        map::allocateMetadataBytes(sizeof(ThreadCache) + laneCount() * sizeof(Queue)));
  }
};
using CacheList = List<ThreadCache, &ThreadCache::link>;

os::Lock lock;
SECHEAP_BULKY CacheList owned[kOwnerLists];
CacheList spare;
uint32_t forkCount;
Atomic<bool> hasAbandoned;
os::ThreadKey exitKey;
SECHEAP_BULKY Queue noQueues[kMostLanes];

struct ThreadState {
  ThreadCache *cache;
  uint32_t refills;
  bool isExiting;
};
SECHEAP_THREAD_LOCAL ThreadState thread;

CacheList &listOf(const void *owner) {
  return owned[(addressOf(owner) * kHashFactor >> 32) % kOwnerLists];
}

void flush(Queue &queue) {
  Draw slot;
  for (Shape shape; pop(queue, 0, slot, shape);) {
    map::SlotTable &table = *map::tableAt(slot.address);
    // At a fork, a thread may have been halted while it made the first of them live.
    if (map::isLive(slot.record->load()))
      continue;
    slot.record->release(map::kFree);
    countFree(table);
  }
}

void flush(ThreadCache &cache) {
  for (Lane lane = 0; lane < laneCount(); lane++)
    flush(cache.queues()[lane]);
}

// The caller holds `lock`.
void retire(ThreadCache *cache) {
  flush(*cache);
  leaveArena(cache->home);
  cache->home = nullptr;
  listOf(cache->owner).remove(cache);
  spare.pushFront(cache);
}

template <class IsDead> void retireFrom(CacheList &list, IsDead isDead) {
  list.forEach([&](ThreadCache &cache) {
    if (isDead(cache))
      retire(&cache);
  });
}

ThreadCache *detachCache() {
  ThreadCache *cache = thread.cache;
  threadQueues = noQueues;
  thread.cache = nullptr;
  return cache;
}

// Later destructors may still allocate; they then draw one slot at a time.
void onThreadExit(void *) {
  ThreadCache *cache = detachCache();
  thread.isExiting = true;
  const os::Locked locked(lock);
  if (cache)
    retire(cache);
}

SECHEAP_COLD void attachCache() {
  {
    const os::Locked locked(lock);
    if (hasAbandoned.exchange(false))
      for (CacheList &list : owned)
        retireFrom(list, [](const ThreadCache &each) { return each.forkCount != forkCount; });
    // A thread that first allocates in the last round of its destructors never says that it ends.
    // It has, though, if we now live at its address.
    const void *self = static_cast<const void *>(&threadQueues);
    retireFrom(listOf(self), [&](const ThreadCache &each) { return each.owner == self; });

    ThreadCache *cache = spare.popFront();
    for (Lane lane = 0; cache && lane < laneCount(); lane++)
      cache->queues()[lane].drawn = 0;
    if (!cache && !(cache = ThreadCache::create()))
      return;
    cache->owner = self;
    cache->forkCount = forkCount;
    listOf(self).pushFront(cache);
    thread.cache = cache;
    threadQueues = cache->queues();
  }
  if (exitKey.prepare(onThreadExit))
    exitKey.set(thread.cache);
}

// A batch is a small share of what the thread has drawn so far, and smaller for larger slots. So a
// lane that is hardly used holds hardly anything when its thread goes to sleep.
size_t nextBatch(Queue &queue, size_t slotSize) {
  const unsigned magnitude = floorLog2(slotSize);
  const size_t most = clamp<size_t>(kMostBatchBytes >> magnitude, 1, kMostBatch);
  const size_t batch = min<size_t>(1 + (queue.drawn >> max(magnitude - 4, 3U)), most);
  if (batch < most)
    queue.drawn += batch;
  return batch;
}

// Most lanes of most threads never need more than the first size.
SECHEAP_COLD bool growStorage(Queue &queue, size_t batch) {
  const size_t capacity = batch <= kFirstCapacity ? kFirstCapacity : kMostBatch;
  Draw *made = map::allocateMetadata<Draw>(capacity + kPrefetchDistance);
  if (made) {
    queue.end = made + capacity;
    queue.capacity = capacity;
  }
  return made != nullptr;
}

} // namespace

SECHEAP_THREAD_LOCAL Queue *threadQueues = noQueues;

void startThreadCaches() {
  settings.value.queuesOffset =
      addressOf(static_cast<void *>(&threadQueues)) - addressOf(__builtin_thread_pointer());
  exitKey.prepare(onThreadExit);
}

bool drawOrRefill(Lane lane, bool isExact, Draw &slot, Shape &shape) {
  ThreadState &self = thread;
  const size_t slotSize = kSlotSizes[classOfLane(lane)];
  if (self.cache && isExact && self.cache->queues()[lane].shape.slotSize != slotSize)
    flush(self.cache->queues()[lane]);
  if (self.cache && pop(self.cache->queues()[lane], slotSize, slot, shape))
    return true;
  if (++self.refills % kRefillsPerDecayCheck == 0)
    decayIfDue();
  if (SECHEAP_UNLIKELY(!self.cache) && !self.isExiting && self.refills > kDrawsWithoutCache)
    attachCache();
  ThreadCache *cache = self.cache;
  if (SECHEAP_UNLIKELY(cache && !cache->home && self.refills > kRefillsInSharedArena))
    cache->home = joinArena();
  // Wiping such a slot takes so much longer than a lock is held that all threads can share its
  // pool.
  const bool isSlowAnyway = settings->demands.wipes && slotSize > 4 * kKiB;
  Arena *arena = cache && cache->home && !isSlowAnyway ? cache->home->arena : sharedArena();
  if (!arena)
    return false;
  if (SECHEAP_UNLIKELY(arena->lock.wasInterrupted()))
    if (Arena *other = arenaForHandlers())
      return other->drawOne(lane, isExact, slot, shape);
  if (!cache)
    return arena->drawOne(lane, isExact, slot, shape);

  // The queue changes under the lock, so that neither a signal handler nor a fork meets it halfway.
  const os::Locked locked(arena->lock);
  Queue &queue = cache->queues()[lane];
  const size_t batch = nextBatch(queue, slotSize);
  if (batch == 1 || SECHEAP_UNLIKELY(queue.next.load() != 0) ||
      (SECHEAP_UNLIKELY(queue.capacity < batch) && !growStorage(queue, batch)))
    return arena->draw(lane, isExact, &slot, 1, shape) != 0;
  Draw *draws = queue.end - batch;
  const size_t count = arena->draw(lane, isExact, draws, batch, shape);
  if (count == 0)
    return false;
  for (size_t index = 1; index <= kPrefetchDistance; index++)
    __builtin_prefetch(pointerTo(draws[index].address), 1);
  slot = draws[0];
  for (size_t index = 1; SECHEAP_UNLIKELY(count < batch) && index < count; index++)
    draws[batch - index] = draws[count - index];
  queue.shape = shape;
  queue.next.release(-static_cast<int32_t>((count - 1) * sizeof(Draw)));
  return true;
}

void abandonThreadCaches() {
  forkCount++;
  hasAbandoned.store(true);
  detachCache();
}

void flushThreadCache() {
  if (thread.cache)
    flush(*thread.cache);
}

void visitThreadCacheLock(os::LockVisitor visit) { visit(lock); }

} // namespace secheap::heap
