#include "heap/large_mapping.h"

#include "heap/address_space.h"
#include "heap/heap.h"
#include "heap/large_cache.h"

namespace secheap::heap {
namespace {

using os::Protection;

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

// Moves the first `moved` bytes of `from`, which have one protection, to a new address, where they
// grow to `capacity`. With `mayKeepRest`, as Mapping::createFrom. Returns 0 if it cannot.
uintptr_t relocate(Mapping &from, size_t moved, size_t capacity, bool mayKeepRest) {
  const uintptr_t base = mapForLarge(capacity, map::kChunkSize);
  if (base == 0)
    return 0;
  const size_t chunks = alignUp(moved, map::kChunkSize);
  map::SlotTable *table = map::tableAt(from.base);
  map::assign(from.base, chunks, nullptr);
  if (!os::move(from.base, moved, base, capacity)) {
    map::assign(from.base, chunks, table);
    unmapPages(base, capacity);
    return 0;
  }
  const Mapping rest = {from.base + chunks, 0, from.touched - moved, from.capacity - chunks, false};
  const bool keepsRest = mayKeepRest && rest.touched >= kLargeSize;
  const size_t end = keepsRest ? chunks : from.capacity;
  map::assign(rest.base, end - chunks, nullptr);
  gauges.mappedBytes.subtract(moved);
  if (end != moved)
    unmapPages(from.base + moved, end - moved);
  from = keepsRest ? rest : Mapping{};
  return base;
}

bool openOrUnmap(Mapping &made, size_t openBytes) {
  if (made.setOpen(openBytes))
    return true;
  unmapPages(made.base, made.capacity);
  return false;
}

} // namespace

bool Mapping::create(size_t openBytes, size_t spareBytes, size_t alignment) {
  *this = {0, 0, 0, capacityFor(openBytes + spareBytes), exceedsAllFreed(openBytes)};
  return mayBeGranted(openBytes) && (base = mapForLarge(capacity, alignment)) != 0 &&
         openOrUnmap(*this, openBytes);
}

bool Mapping::createFrom(Mapping &from, size_t openBytes, size_t spareBytes) {
  SECHEAP_ASSERT(from.open == 0);
  const size_t moved = min(from.touched, capacityFor(openBytes + spareBytes));
  *this = {0, 0, moved, capacityFor(openBytes + spareBytes), exceedsAllFreed(openBytes)};
  return (base = relocate(from, moved, capacity, true)) != 0 && openOrUnmap(*this, openBytes);
}

bool Mapping::setOpen(size_t openBytes) {
  SECHEAP_ASSERT(openBytes < capacity && openBytes % os::pageSize() == 0);
  if (openBytes > open
          ? !os::protect(base + open, openBytes - open, Protection::ReadWrite)
          : openBytes < open && !os::protect(base + openBytes, open - openBytes, Protection::None))
    return false;
  open = openBytes;
  touched = max(touched, open);
  return true;
}

bool Mapping::resize(size_t openBytes) {
  if (openBytes < open) {
    if (!setOpen(openBytes))
      return false;
    // Locked pages keep their data. No later block may get them, since it would count on zeroes.
    isUnprecedented |= !os::discard(base + open, touched - open);
    touched = open;
    if (const size_t needed = capacityFor(open);
        needed < capacity / 2 && !settings->demands.holdsAddresses) {
      unmapChunks(base + needed, capacity - needed);
      capacity = needed;
    }
    return true;
  }
  const bool hasOutgrown = isUnprecedented || exceedsAllFreed(openBytes);
  if (openBytes >= capacity) {
    if (!mayBeGranted(openBytes - open))
      return false;
    // A block that grew once will grow again: spare room makes that cheap.
    Mapping old = *this;
    size_t roomy = capacityFor(openBytes + openBytes / 2);
    uintptr_t moved = relocate(old, open, roomy, false);
    if (moved == 0 && (moved = relocate(old, open, roomy = capacityFor(openBytes), false)) == 0)
      return false;
    *this = {moved, openBytes, openBytes, roomy, false};
    if (!os::protect(base + open, capacity - open, Protection::None))
      gauges.missingGuards.add(1);
  } else if (!setOpen(openBytes)) {
    return false;
  }
  isUnprecedented = hasOutgrown;
  return true;
}

} // namespace secheap::heap
