#include "map/metadata.h"

#include "base/bits.h"
#include "os/memory.h"

namespace secheap::map {
namespace {

constexpr size_t kCacheLine = 64;
constexpr size_t kLeastMapping = 2 * kMiB;
constexpr size_t kMostMapping = 64 * kMiB;

os::Lock lock;
uintptr_t hint;
uintptr_t cursor;
uintptr_t limit;
uintptr_t newest; // Each mapping begins with the start of the one before.
Atomic<size_t> used;
Atomic<size_t> mapped;

bool grow(size_t bytes) {
  const size_t page = os::pageSize();
  const size_t total = alignUp(kCacheLine + bytes, page) + 2 * page;
  uintptr_t start = hint;
  if (start != 0 && os::mapAt(start, total, os::Protection::None) == os::MapResult::Mapped)
    hint += total;
  else
    start = os::mapAligned(total, page, os::Protection::None);
  if (start == 0)
    return false;
  if (!os::protect(start + page, total - 2 * page, os::Protection::ReadWrite)) {
    os::unmap(start, total);
    return false;
  }
  mapped.add(total);
  storeTo(start + page, newest);
  newest = start + page;
  cursor = newest + kCacheLine;
  limit = start + total - page;
  return true;
}

} // namespace

void placeMetadataAt(uintptr_t address) { hint = address; }

void *allocateMetadataBytes(size_t bytes) {
  bytes = alignUp(bytes, kCacheLine);
  const os::Locked locked(lock);
  if (bytes > limit - cursor) {
    const size_t usual = clamp(used.load() / 4, kLeastMapping, kMostMapping) - kCacheLine;
    if (!grow(max(bytes, usual)) && !grow(bytes))
      return nullptr;
  }
  used.store(used.load() + bytes);
  cursor += bytes;
  return pointerTo(cursor - bytes);
}

bool isMetadataMapping(uintptr_t start) {
  uintptr_t each = newest;
  while (each != 0 && each != start)
    each = loadFrom<uintptr_t>(each);
  return each != 0;
}

size_t metadataBytes() { return used.load(); }

size_t metadataMappedBytes() { return mapped.load(); }

void visitMetadataLock(os::LockVisitor visit) { visit(lock); }

} // namespace secheap::map
