#include "heap/address_space.h"

#include "heap/heap.h"
#include "heap/seed.h"
#include "map/freed_large.h"
#include "map/page_map.h"

namespace secheap::heap {
namespace {

using map::kChunkSize;

// No two regions are closer than the most that a small one holds.
constexpr size_t kLeastGap = kMiB + kChunkSize;
constexpr size_t kMoreGapChunks = 128;
constexpr size_t kLeastWindow = 1024 * kMiB;
constexpr unsigned kAttempts = 16;

os::Lock lock;
size_t regionOffset;         // Below the anchor.
Atomic<size_t> windowOffset; // Above it.
Range chunkSpan;             // In chunks, or a sweep would take these for pointers.

// Tries the addresses other than 0 that `propose` gives, and then leaves the choice to the kernel.
template <class Propose>
uintptr_t mapChunks(size_t bytes, size_t alignment, os::Protection protection, Propose propose) {
  uintptr_t address = 0;
  // No proposal makes sense for a size near that of the address space.
  for (unsigned attempt = 0; attempt < kAttempts && max(bytes, alignment) < settings->anchor / 4;
       attempt++) {
    const uintptr_t proposed = propose(attempt);
    const os::MapResult result =
        proposed == 0 ? os::MapResult::Occupied : os::mapAt(proposed, bytes, protection);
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
  gauges.mappedBytes.add(bytes);
  const os::Locked locked(lock);
  chunkSpan = {chunkSpan.low == 0 ? address / kChunkSize : min(chunkSpan.low, address / kChunkSize),
               max(chunkSpan.high, (address + bytes) / kChunkSize)};
  return address;
}

} // namespace

uintptr_t mapRegion(size_t bytes, size_t alignment) {
  const uintptr_t base = mapChunks(bytes, alignment, os::Protection::ReadWrite, [&](unsigned) {
    const os::Locked locked(lock);
    if (regionOffset > settings->anchor / 2)
      regionOffset = 0;
    const uintptr_t start = alignDown(settings->anchor - regionOffset - bytes - kLeastGap -
                                          randomBelow(kMoreGapChunks) * kChunkSize,
                                      alignment);
    regionOffset = settings->anchor - start;
    return start;
  });
  // The kernel joins the pieces of a mapping again only if it was written before it was split.
  // Otherwise each fence that gives way would leave a mapping behind.
  if (base != 0 && !settings->hasMarkers && options->guard_percent != 0) {
    *pointerTo<volatile char>(base) = 0;
    os::discard(base, bytes);
  }
  return base;
}

uintptr_t mapForLarge(size_t bytes, size_t alignment) {
  alignment = max(alignment, kChunkSize);
  size_t taken = gauges.mappedBytes.load() + bytes;
  map::forEachResting([&](Range freed) { taken += freed.bytes(); });
  return mapChunks(bytes, alignment, os::Protection::None, [&](unsigned attempt) {
    // A small window keeps the page map small. It widens for a block that fits in no gap.
    const size_t offset = windowOffset.load();
    const size_t span = settings->largeSpan - offset;
    const size_t window = min(max(kLeastWindow, 4 * min(taken, span)) << attempt / 2, span);
    uintptr_t start =
        alignUp(settings->anchor + offset + kChunkSize + randomBelow(window), alignment);
    const Range wanted = {start, start + bytes};
    map::forEachResting([&](Range freed) { start = wanted.meets(freed) ? 0 : start; });
    return start;
  });
}

bool forsake(Range large) {
  const size_t offset = alignUp(large.high, kChunkSize) - settings->anchor;
  if (large.low < settings->anchor || offset > settings->largeSpan / 2)
    return false;
  const os::Locked locked(lock);
  windowOffset.store(max(windowOffset.load(), offset));
  return true;
}

void unmapChunks(uintptr_t address, size_t bytes) {
  map::assign(address, bytes, nullptr);
  unmapPages(address, bytes);
}

void unmapPages(uintptr_t address, size_t bytes) {
  if (os::unmap(address, bytes)) {
    gauges.mappedBytes.subtract(bytes);
    return;
  }
  os::discard(address, bytes);
  if (!os::protect(address, bytes, os::Protection::None))
    gauges.missingGuards.add(1);
}

Range mappedSpan() { return {chunkSpan.low * kChunkSize, chunkSpan.high * kChunkSize}; }

void visitAddressSpaceLock(os::LockVisitor visit) { visit(lock); }

} // namespace secheap::heap
