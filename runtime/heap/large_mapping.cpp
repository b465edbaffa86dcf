#include "heap/large_mapping.h"

#include "heap/address_space.h"
#include "heap/guards.h"
#include "heap/size_class.h"
#include "map/page_map.h"
#include "options/options.h"

namespace secheap::heap {
namespace {

using os::Protection;

constexpr size_t kMostCached = 32;
constexpr size_t kMostCachedBytes = 64 * kMiB;

// `open` counts the bytes that may be resident.
struct Cached {
  Mapping mapping;
  uint64_t order; // 0: this entry is empty.
  uint32_t age;
};

os::Lock lock;
Cached cache[kMostCached];
uint64_t lastOrder;
Atomic<size_t> cachedBytes;

size_t capacityFor(size_t open) { return alignUp(open + os::pageSize(), map::kChunkSize); }

// The page map takes memory in proportion to a block, and keeps it. So for a huge one the kernel is
// asked first, since a bad length field is the likeliest cause.
bool mayBeGranted(size_t bytes) {
  constexpr size_t kHuge = 4096 * kMiB;
  if (bytes < kHuge)
    return true;
  const uintptr_t trial = os::mapAligned(bytes, os::pageSize(), Protection::ReadWrite);
  return trial != 0 && os::unmap(trial, bytes);
}

Mapping remove(Cached &entry) {
  entry.order = 0;
  cachedBytes.store(cachedBytes.load() - entry.mapping.open);
  return entry.mapping;
}

void evict(Cached &entry) {
  const Mapping mapping = remove(entry);
  unmapChunks(mapping.base, mapping.capacity);
}

// An empty entry counts as the oldest, unless `used` is asked for.
Cached &oldest(bool used) {
  Cached *found = &cache[0];
  for (Cached &entry : cache)
    if (entry.order - used < found->order - used)
      found = &entry;
  return *found;
}

void insert(const Mapping &mapping) {
  const os::Locked locked(lock);
  while (cachedBytes.load() + mapping.open > kMostCachedBytes)
    evict(oldest(true));
  Cached &entry = oldest(false);
  if (entry.order != 0)
    evict(entry);
  entry = {mapping, ++lastOrder, 0};
  cachedBytes.store(cachedBytes.load() + mapping.open);
}

// The smallest with enough pages, or else the largest.
bool takeCached(size_t open, Mapping &taken) {
  auto misfit = [&](const Cached &entry) {
    const size_t has = entry.mapping.open;
    return has >= open ? has - open : kMostCachedBytes + open - has;
  };
  const os::Locked locked(lock);
  Cached *best = nullptr;
  for (Cached &entry : cache)
    if (entry.order != 0 && (!best || misfit(entry) < misfit(*best)))
      best = &entry;
  if (best)
    taken = remove(*best);
  return best != nullptr;
}

// Moves as much of `from` as fits to a new address, where it fills `capacity`. The rest stays in
// `from` if it has pages for another block, and is unmapped otherwise. Returns 0 if it cannot.
uintptr_t relocate(Mapping &from, size_t capacity, size_t alignment) {
  const uintptr_t base = mapForLarge(capacity, alignment);
  if (base == 0)
    return 0;
  // One mapping can move, but not two with different protection: so only the open part does.
  const size_t moved = min(from.open, capacity);
  const size_t chunks = alignUp(moved, map::kChunkSize);
  map::SlotTable *table = map::tableAt(from.base);
  map::assign(from.base, chunks, nullptr);
  if (!os::move(from.base, moved, base, capacity)) {
    map::assign(from.base, chunks, table);
    unmapPages(base, capacity);
    return 0;
  }
  const Mapping rest = {from.base + chunks, from.open - moved, from.capacity - chunks};
  const bool keepsRest = rest.open >= kLargeSize;
  const size_t end = keepsRest ? chunks : from.capacity;
  map::assign(rest.base, end - chunks, nullptr);
  noteUnmapped(moved);
  if (end != moved)
    unmapPages(from.base + moved, end - moved);
  from = keepsRest ? rest : Mapping{};
  return base;
}

uintptr_t reuseCached(size_t open, size_t alignment) {
  Mapping cached = {};
  if (!takeCached(open, cached))
    return 0;
  const uintptr_t base = relocate(cached, capacityFor(open), alignment);
  if (base == 0)
    unmapChunks(cached.base, cached.capacity);
  else if (cached.capacity != 0)
    insert(cached);
  return base;
}

} // namespace

bool Mapping::create(size_t openBytes, size_t spareBytes, size_t alignment, bool zeroed) {
  open = openBytes;
  capacity = capacityFor(open + spareBytes);
  // Wiping used pages would touch those that the program never will.
  base = zeroed || spareBytes != 0 || open > kMostCachedBytes ? 0 : reuseCached(open, alignment);
  if (base == 0 && (!mayBeGranted(open) || (base = mapForLarge(capacity, alignment)) == 0))
    return false;
  if (os::protect(base, open, Protection::ReadWrite))
    return true;
  unmapPages(base, capacity);
  return false;
}

bool Mapping::resize(size_t openBytes, map::SlotTable *table) {
  if (openBytes < open) {
    if (!os::protect(base + openBytes, open - openBytes, Protection::None))
      return false;
    os::discard(base + openBytes, open - openBytes);
    open = openBytes;
    if (const size_t needed = capacityFor(open); needed < capacity / 2 && !settings->sweeps) {
      unmapChunks(base + needed, capacity - needed);
      capacity = needed;
    }
    return true;
  }
  if (openBytes < capacity) {
    if (!os::protect(base + open, openBytes - open, Protection::ReadWrite))
      return false;
    open = openBytes;
    return true;
  }

  if (!mayBeGranted(openBytes - open))
    return false;
  // A block that grew once will grow again: spare room makes that cheap.
  Mapping rest = *this;
  size_t newCapacity = capacityFor(openBytes + openBytes / 2);
  uintptr_t newBase = relocate(rest, newCapacity, map::kChunkSize);
  if (newBase == 0 &&
      (newBase = relocate(rest, newCapacity = capacityFor(openBytes), map::kChunkSize)) == 0)
    return false;
  *this = {newBase, openBytes, newCapacity};
  if (!os::protect(base + open, capacity - open, Protection::None))
    countMissingGuard();
  table->base.store(base);
  map::assign(base, capacity, table);
  return true;
}

void Mapping::release(bool keepsPages) const {
  // Cached pages would keep their contents. A swept block has none left.
  if (!keepsPages || options->zero_on_free || settings->sweeps || open > kMostCachedBytes ||
      !os::protect(base, capacity, Protection::None)) {
    unmapChunks(base, capacity);
    return;
  }
  map::assign(base, capacity, map::freedChunks());
  insert(*this);
}

size_t cachedLargeBytes() { return cachedBytes.load(); }

void evictCachedLarge(size_t bytes) {
  const os::Locked locked(lock);
  const size_t target = cachedBytes.load() - min(bytes, cachedBytes.load());
  while (cachedBytes.load() > target)
    evict(oldest(true));
}

void ageCachedLarge(uint32_t periods) {
  const os::Locked locked(lock);
  for (Cached &entry : cache)
    if (entry.order != 0 && ++entry.age > periods)
      evict(entry);
}

void visitLargeCacheLock(os::LockVisitor visit) { visit(lock); }

} // namespace secheap::heap
