#include "map/metadata.h"

#include "base/bits.h"

namespace secheap::map {
namespace {

constexpr size_t kCacheLine = 64;
// Enough for a leaf of the page map and a small program. Neither has room for a huge page.
constexpr size_t kFirstMapping = 640 * kKiB;
constexpr size_t kLeastMapping = kMiB;
constexpr size_t kMostMapping = 64 * kMiB;

os::Lock lock;
uintptr_t hint;
uintptr_t cursor;
uintptr_t limit;
uintptr_t newest; // Each mapping begins with the start of the one before.
Atomic<size_t> mapped;

bool grow(size_t bytes) {
  const size_t usable = alignUp(kCacheLine + bytes + lookupReach(), os::pageSize());
  const size_t total = usable + 2 * os::pageSize();
  const uintptr_t start = os::mapGuarded(usable, hint);
  if (start == 0)
    return false;
  hint += hint != 0 ? total : 0;
  mapped.add(total);
  storeTo(start, newest);
  newest = start;
  cursor = start + kCacheLine;
  limit = start + usable - lookupReach();
  return true;
}

} // namespace

Atomic<size_t> metadataUsed;

void placeMetadataAt(uintptr_t address) { hint = address; }

void *allocateMetadataBytes(size_t bytes) {
  bytes = alignUp(bytes, kCacheLine);
  const os::Locked locked(lock);
  if (bytes > limit - cursor) {
    const size_t usual =
        newest == 0 ? kFirstMapping : clamp(metadataUsed.load() / 4, kLeastMapping, kMostMapping);
    if (!grow(max(bytes, usual)) && !grow(bytes))
      return nullptr;
  }
  metadataUsed.store(metadataUsed.load() + bytes);
  cursor += bytes;
  return pointerTo(cursor - bytes);
}

bool isMetadataMapping(uintptr_t start) {
  uintptr_t each = newest;
  while (each != 0 && each != start)
    each = loadFrom<uintptr_t>(each);
  return each != 0;
}

size_t metadataBytes() { return metadataUsed.load(); }

size_t metadataMappedBytes() { return mapped.load(); }

void visitMetadataLock(os::LockVisitor visit) { visit(lock); }

bool isMetadataLocked() { return lock.isTaken(); }

} // namespace secheap::map
