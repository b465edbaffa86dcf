#include "heap/address_space.h"

#include "heap/guards.h"
#include "heap/heap.h"
#include "heap/seed.h"
#include "map/page_map.h"

namespace secheap::heap {
namespace {

using map::kChunkSize;

constexpr size_t kLeastWindow = 1024 * kMiB;
constexpr size_t kMostRegionGap = 64;
constexpr size_t kMostLargeGap = 8;
constexpr int kAttempts = 8;

os::Lock lock;
size_t regionOffset; // Below the anchor.
size_t largeOffset;  // Above it.
Atomic<size_t> mapped;
Range chunkSpan; // In chunks, or a sweep would take these for pointers.

// Tries the addresses that `propose` gives, and then leaves the choice to the kernel.
template <class Propose>
uintptr_t mapChunks(size_t bytes, size_t alignment, os::Protection protection, Propose propose) {
  uintptr_t address = 0;
  // No proposal makes sense for a size near that of the address space.
  for (int attempt = 0; attempt < kAttempts && max(bytes, alignment) < settings->anchor / 4;
       attempt++) {
    const uintptr_t proposed = propose();
    const os::MapResult result = os::mapAt(proposed, bytes, protection);
    if (result == os::MapResult::Mapped)
      address = proposed;
    if (result != os::MapResult::Occupied)
      break;
  }
  if (address == 0)
    address = os::mapAligned(bytes, alignment, protection);
  if (address == 0)
    return 0;
  if (!map::cover(address, bytes)) {
    os::unmap(address, bytes);
    return 0;
  }
  mapped.add(bytes);
  const os::Locked locked(lock);
  chunkSpan = {chunkSpan.low == 0 ? address / kChunkSize : min(chunkSpan.low, address / kChunkSize),
               max(chunkSpan.high, (address + bytes) / kChunkSize)};
  return address;
}

size_t randomGap(size_t mostChunks) { return randomBelow(mostChunks) * kChunkSize; }

// The first address from `from` on where the page map shows room.
uintptr_t firstVacancy(uintptr_t from, size_t bytes, size_t alignment) {
  uintptr_t start = alignUp(from, alignment);
  for (uintptr_t chunk = start; chunk < start + min(bytes, kLeastWindow); chunk += kChunkSize)
    if (chunk >= start && map::tableAt(chunk))
      start = alignUp(chunk + kChunkSize, alignment);
  return start;
}

} // namespace

uintptr_t mapRegion(size_t bytes, size_t alignment) {
  return mapChunks(bytes, alignment, os::Protection::ReadWrite, [&] {
    const os::Locked locked(lock);
    if (regionOffset > settings->anchor / 2)
      regionOffset = 0;
    const uintptr_t start =
        alignDown(settings->anchor - regionOffset - bytes - kChunkSize - randomGap(kMostRegionGap),
                  alignment);
    regionOffset = settings->anchor - start;
    return start;
  });
}

uintptr_t mapForLarge(size_t bytes, size_t alignment) {
  alignment = max(alignment, kChunkSize);
  return mapChunks(bytes, alignment, os::Protection::None, [&] {
    const os::Locked locked(lock);
    // Going round in a window keeps the page map small.
    if (largeOffset > max(kLeastWindow, 2 * mapped.load()))
      largeOffset = 0;
    const uintptr_t start =
        firstVacancy(settings->anchor + largeOffset + randomGap(kMostLargeGap), bytes, alignment);
    largeOffset = start + bytes - settings->anchor;
    return start;
  });
}

void unmapChunks(uintptr_t address, size_t bytes) {
  map::assign(address, bytes, nullptr);
  unmapPages(address, bytes);
}

void unmapPages(uintptr_t address, size_t bytes) {
  if (os::unmap(address, bytes)) {
    noteUnmapped(bytes);
    return;
  }
  os::discard(address, bytes);
  if (!os::protect(address, bytes, os::Protection::None))
    countMissingGuard();
}

void noteUnmapped(size_t bytes) { mapped.subtract(bytes); }

size_t mappedBytes() { return mapped.load(); }

Range mappedSpan() { return {chunkSpan.low * kChunkSize, chunkSpan.high * kChunkSize}; }

void visitAddressSpaceLock(os::LockVisitor visit) { visit(lock); }

} // namespace secheap::heap
