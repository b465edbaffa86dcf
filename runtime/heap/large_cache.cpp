#include "heap/large_cache.h"

#include "heap/address_space.h"
#include "heap/gauges.h"
#include "heap/reclaim.h"
#include "map/page_map.h"

namespace secheap::heap {
namespace {

constexpr size_t kMostCached = 32;
constexpr size_t kMostCachedBytes = 96 * kMiB;
// Under RLIMIT_AS, these are addresses that the program's own mappings cannot have.
constexpr size_t kMostCachedCapacity = 160 * kMiB;
constexpr size_t kMostPassedOn = 32 * kMiB; // glibc always unmaps a block of more.

struct Cached {
  Mapping mapping; // Closed if none of it is open.
  uint64_t number; // Of its free.
  uint32_t age;    // In decay periods.
};

os::Lock lock;
Cached cache[kMostCached]; // Oldest first.
size_t cachedCount;
size_t cachedCapacity;
uint64_t frees;
Atomic<size_t> largestFreed;
Atomic<size_t> evictedEarly; // In this decay period.
// Each power of two may spend 0.4% of the time, which at first is about 80 frees.
Budget<800'000, 250> closings[floorLog2(kMostPassedOn) + 1];

bool mayClose(size_t open) {
  constexpr uint64_t kCallsNanoseconds = 8000;
  constexpr uint64_t kPageNanoseconds = 25;
  return settings->demands.alwaysCloses ||
         closings[floorLog2(open)].spend(kCallsNanoseconds +
                                         open / os::pageSize() * kPageNanoseconds);
}

// How many other frees an open mapping waits for, so that no address comes straight back.
size_t restFor(size_t open) { return open <= kMiB ? 2 : 1; }

Mapping remove(size_t index) {
  const Mapping mapping = cache[index].mapping;
  gauges.cachedLargeBytes.store(gauges.cachedLargeBytes.load() - mapping.touched);
  cachedCapacity -= mapping.capacity;
  for (cachedCount--; index < cachedCount; index++)
    cache[index] = cache[index + 1];
  return mapping;
}

void evict(size_t index) {
  const Mapping mapping = remove(index);
  unmapChunks(mapping.base, mapping.capacity);
}

void insert(const Mapping &mapping) {
  const os::Locked locked(lock);
  cachedCapacity += mapping.capacity;
  while (cachedCount == kMostCached ||
         gauges.cachedLargeBytes.load() + mapping.touched > kMostCachedBytes ||
         (cachedCount != 0 && cachedCapacity > kMostCachedCapacity))
    evict(0);
  cache[cachedCount++] = {mapping, frees++, 0};
  gauges.cachedLargeBytes.store(gauges.cachedLargeBytes.load() + mapping.touched);
}

// Less is better, and SIZE_MAX will not do. An open mapping comes first, since it needs one system
// call at most; then the smallest closed one with enough pages, or else the largest.
size_t misfitOf(const Cached &entry, size_t open, const Request &request) {
  const Mapping &mapping = entry.mapping;
  const size_t distance = max(mapping.touched, open) - min(mapping.touched, open);
  if (mapping.touched == 0)
    return SIZE_MAX;
  if (mapping.open == 0)
    return (mapping.touched >= open ? 1 : 2) * kMostCachedBytes + distance;
  if (frees - entry.number <= restFor(open) || open >= mapping.capacity ||
      (mapping.touched > 2 * open && !request.grown))
    return SIZE_MAX;
  // A block that has grown will go on, into the pages that its last self left.
  if (request.grown)
    return kMostPassedOn - mapping.touched;
  return mapping.open == open ? 0 : distance + 1;
}

bool takeBest(size_t open, const Request &request, Mapping &taken) {
  const os::Locked locked(lock);
  size_t best = cachedCount;
  size_t least = SIZE_MAX;
  for (size_t index = 0; index < cachedCount && least != 0; index++) {
    if (const size_t misfit = misfitOf(cache[index], open, request); misfit < least) {
      best = index;
      least = misfit;
    }
  }
  if (least != SIZE_MAX)
    taken = remove(best);
  return least != SIZE_MAX;
}

} // namespace

bool exceedsAllFreed(size_t open) { return open > largestFreed.load(); }

bool takeCachedLarge(size_t open, const Request &request, Mapping &mapping, size_t &dirtyBytes) {
  // glibc's zeroes would be the kernel's, and cost nothing until they are touched.
  if (open > kMostPassedOn || (request.zeroed && exceedsAllFreed(open)))
    return false;
  Mapping cached = {};
  if (request.alignment > map::kChunkSize || !takeBest(open, request, cached)) {
    if (const size_t missed = min(open, evictedEarly.load()); missed != 0) {
      evictedEarly.store(evictedEarly.load() - min(missed, evictedEarly.load()));
      noteMissed(missed);
    }
    return false;
  }
  const size_t dirty = min(cached.touched, open);
  // A block that is growing again leaves the guard where it was, until it gets there.
  const size_t wanted = request.grown ? max(open, cached.open) : open;
  // Of a closed mapping it takes the pages for a few more doublings, or it would fault them in
  // anew.
  const size_t spare = request.grown ? min(cached.touched, 8 * open) - dirty : 0;
  if (cached.open != 0 ? cached.setOpen(wanted) : mapping.createFrom(cached, open, spare)) {
    dirtyBytes = dirty;
    if (cached.open != 0)
      mapping = cached;
    else if (cached.capacity != 0)
      insert(cached);
    mapping.isUnprecedented = exceedsAllFreed(open);
    return true;
  }
  if (cached.capacity != 0)
    unmapChunks(cached.base, cached.capacity);
  return false;
}

void cacheOrUnmap(Mapping mapping, bool mayPassPages) {
  const Demands &demands = settings->demands;
  if (mapping.open <= kMostPassedOn && exceedsAllFreed(mapping.open))
    largestFreed.store(mapping.open);
  bool isKept =
      mayPassPages && mapping.open <= kMostCachedBytes && !demands.wipes && !demands.holdsAddresses;
  if (isKept && (mapping.isUnprecedented || mapping.open > kMostPassedOn)) {
    // Only its addresses stay, so that a use of them is still known for what it is.
    isKept = os::replace(mapping.base, mapping.capacity);
    mapping.open = mapping.touched = 0;
  } else if (isKept && mayClose(mapping.open)) {
    isKept = mapping.setOpen(0);
  }
  if (!isKept)
    return unmapChunks(mapping.base, mapping.capacity);
  map::assign(mapping.base, mapping.capacity, map::freedChunks());
  insert(mapping);
}

void evictCachedLarge(size_t bytes, const Deadline &deadline) {
  const os::Locked locked(lock);
  const size_t before = gauges.cachedLargeBytes.load();
  while (cachedCount != 0 && before - gauges.cachedLargeBytes.load() < bytes &&
         !deadline.hasPassed())
    evict(0);
  evictedEarly.add(before - gauges.cachedLargeBytes.load());
}

void ageCachedLarge(uint32_t periods) {
  const os::Locked locked(lock);
  evictedEarly.store(0);
  for (size_t index = 0; index < cachedCount; index++)
    cache[index].age += periods;
}

bool evictOldLarge(uint32_t periods, const Deadline &deadline) {
  const os::Locked locked(lock);
  for (size_t index = 0; index < cachedCount && cache[index].age > 1;) {
    if (deadline.hasPassed())
      return false;
    // One that stayed open for a whole period is no longer being churned.
    if (cache[index].age > periods || !cache[index].mapping.setOpen(0))
      evict(index);
    else
      index++;
  }
  return true;
}

void visitLargeCacheLock(os::LockVisitor visit) { visit(lock); }

} // namespace secheap::heap
