#include "heap/pack.h"

#include "heap/address_space.h"
#include "heap/guards.h"
#include "heap/seed.h"
#include "map/freed_large.h"
#include "map/metadata.h"

namespace secheap::heap {

struct Pack {
  Link<Pack> link;
  uintptr_t base;
  size_t slotBytes;
  uint64_t all; // A bit for each slot.
  uint64_t free;
  uint64_t dirty; // Free, but the kernel would not take its pages.

  size_t bytes() const { return countBits(all) * slotBytes; }
};

namespace {

constexpr size_t kMostSlotBytes = 32 * kMiB;
constexpr size_t kUsualPackBytes = 256 * kMiB;
constexpr size_t kSlotSizeCount = 32;

os::Lock lock;
List<Pack, &Pack::link> withRoom[kSlotSizeCount];
List<Pack, &Pack::link> spareRecords;

// Any number of chunks to 8, and then four steps to each power of two.
size_t slotBytesFor(size_t open, size_t alignment) {
  const size_t bytes = open + os::pageSize() + max(alignment, map::kChunkSize) - map::kChunkSize;
  return alignUp(bytes, max(map::kChunkSize, ceilPowerOfTwo(bytes) / 8));
}

auto &listFor(size_t slotBytes) {
  const size_t chunks = slotBytes / map::kChunkSize;
  const unsigned shift = chunks <= 8 ? 0 : floorLog2(chunks - 1) - 2;
  return withRoom[(chunks >> shift) - 1 + size_t{4} * shift];
}

void markGuard(uintptr_t address, size_t bytes) {
  if (settings->hasMarkers && !os::installMarkers(address, bytes))
    gauges.missingGuards.add(1);
}

Pack *addPack(size_t slotBytes) {
  Pack *pack = spareRecords.popFront();
  if (!pack && !(pack = map::allocateMetadata<Pack>()))
    return nullptr;
  for (size_t slots = min<size_t>(kUsualPackBytes / slotBytes, 64); slots != 0; slots /= 4) {
    if (const uintptr_t base = mapRegion(slots * slotBytes, map::kChunkSize)) {
      const uint64_t all = UINT64_MAX >> (64 - slots);
      *pack = {{}, base, slotBytes, all, all, 0};
      map::assign(base, pack->bytes(), map::unusedChunks());
      for (size_t end = slotBytes; !settings->hasMarkers && end <= pack->bytes(); end += slotBytes)
        fence({base + end - os::pageSize(), base + end});
      listFor(slotBytes).pushBack(pack);
      return pack;
    }
  }
  spareRecords.pushFront(pack);
  return nullptr;
}

// Its free slots, but for those that rest.
uint64_t candidatesIn(const Pack &pack) {
  uint64_t slots = pack.free;
  map::forEachResting([&](Range freed) {
    if (freed.low - pack.base < pack.bytes())
      slots &= ~(uint64_t{1} << (freed.low - pack.base) / pack.slotBytes);
  });
  return slots;
}

void giveSlot(Pack &pack, size_t index, bool isDirty) {
  const os::Locked locked(lock);
  if (pack.free == 0)
    listFor(pack.slotBytes).pushBack(&pack);
  pack.free |= uint64_t{1} << index;
  pack.dirty = (pack.dirty & ~(uint64_t{1} << index)) | uint64_t{isDirty} << index;
  if (pack.free != pack.all)
    return;
  listFor(pack.slotBytes).remove(&pack);
  forgetGuards({pack.base, pack.base + pack.bytes()});
  unmapChunks(pack.base, pack.bytes());
  spareRecords.pushFront(&pack);
}

} // namespace

bool fitsInPack(size_t open, size_t alignment) {
  return slotBytesFor(open, alignment) <= kMostSlotBytes;
}

Pack *takePacked(size_t open, size_t alignment, Mapping &mapping, size_t &dirtyBytes) {
  const size_t slotBytes = slotBytesFor(open, alignment);
  Pack *pack = nullptr;
  size_t index = 0;
  {
    const os::Locked locked(lock);
    uint64_t candidates = 0;
    pack = listFor(slotBytes).front();
    while (pack && (candidates = candidatesIn(*pack)) == 0)
      pack = listFor(slotBytes).after(pack);
    if (!pack && !(pack = addPack(slotBytes)))
      return nullptr;
    candidates = candidates != 0 ? candidates : pack->free;
    for (size_t skipped = randomBelow(countBits(candidates)); skipped != 0; skipped--)
      candidates &= candidates - 1;
    index = __builtin_ctzll(candidates);
    dirtyBytes = pack->dirty >> index & 1 ? open : 0;
    if ((pack->free &= ~(uint64_t{1} << index)) == 0)
      listFor(slotBytes).remove(pack);
  }
  const uintptr_t slot = pack->base + index * slotBytes;
  if (settings->hasMarkers && !os::removeMarkers(slot, slotBytes)) {
    giveSlot(*pack, index, dirtyBytes != 0);
    return nullptr;
  }
  const uintptr_t base = alignUp(slot, alignment);
  mapping = {base, open, open, slot + slotBytes - base, false};
  markGuard(base + open, os::pageSize());
  return pack;
}

bool resizePacked(Mapping &mapping, size_t open) {
  if (open + os::pageSize() > mapping.capacity || open < mapping.capacity / 2 ||
      (settings->hasMarkers && !os::removeMarkers(mapping.base + mapping.open, os::pageSize())))
    return false;
  mapping.open = mapping.touched = open;
  markGuard(mapping.base + open, os::pageSize());
  return true;
}

void releasePacked(Pack &pack, const Mapping &mapping) {
  const bool isMarked = settings->hasMarkers && os::installMarkers(mapping.base, mapping.capacity);
  if (!isMarked)
    gauges.missingGuards.add(1);
  map::assign(mapping.base, mapping.capacity, map::freedChunks());
  giveSlot(pack, (mapping.base - pack.base) / pack.slotBytes,
           !isMarked && !os::discard(mapping.base, mapping.capacity));
}

void visitPackLock(os::LockVisitor visit) { visit(lock); }

} // namespace secheap::heap
