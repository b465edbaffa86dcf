#include "defences/pointer_scan.h"

#include "heap/heap.h"
#include "map/metadata.h"
#include "map/page_map.h"
#include "map/state_scan.h"

namespace secheap::defences {
namespace {

constexpr size_t kWord = sizeof(uintptr_t);
constexpr size_t kRedZone = 128; // A leaf function may use this much below its stack pointer.

constexpr size_t kLeastDeferred = kMiB;
// What these cost, in bytes of scanning.
constexpr size_t kThreadWork = 128 * kKiB;
constexpr size_t kLookWork = 16;

} // namespace

void PointerScan::prepare(uintptr_t stackPointer, Range ignored) {
  skipped = ignored;
  span = heap::mappedSpan();
  ownStack = stackPointer;
  scanned = count = deferredBytes = 0;
  hasFailed = false;
}

// Apart from the scan, so that the cache misses of many lookups overlap.
void PointerScan::mark() {
  for (size_t index = 0; index < count; index++) {
    if (const map::Probe probe(candidates[index]);
        SECHEAP_UNLIKELY(probe.state == map::kAwaitsSweep))
      probe.record->store(map::kPointedTo);
  }
  count = 0;
}

void PointerScan::scan(Range range) {
  constexpr size_t kLineWords = 8;
  constexpr size_t kLookAhead = 2 * kKiB; // The processor's own prefetcher stops at each page.
  const uintptr_t low = span.low;
  const size_t width = span.bytes();
  size_t found = count;
  // With no branch, since pointers and other words mix at random. A tag in the top bits is dropped.
  auto sift = [&](uintptr_t at) {
    const uintptr_t word = loadFrom<uintptr_t>(at) % (uintptr_t{1} << map::kAddressBits);
    candidates[found] = word;
    found += word - low < width;
  };
  uintptr_t at = alignUp(range.low, kWord);
  for (;; at += kLineWords * kWord) {
    if (SECHEAP_UNLIKELY(found > kBatch - kLineWords)) {
      count = found;
      mark();
      found = 0;
    }
    __builtin_prefetch(pointerTo(at + kLookAhead));
    if (at + kLineWords * kWord > range.high)
      break;
#pragma GCC unroll 8
    for (size_t index = 0; index < kLineWords; index++)
      sift(at + index * kWord);
  }
  for (; at + kWord <= range.high; at += kWord)
    sift(at);
  count = found;
  scanned += range.bytes();
}

// A claimed slot may be in the middle of realloc.
void PointerScan::scanSlab(map::SlotTable &table, Range range) {
  const uintptr_t base = table.startOf(0);
  const size_t slotSize = table.slotSize.load();
  const size_t last = (range.high - 1 - base) / slotSize;
  for (size_t group = alignDown((range.low - base) / slotSize, map::kScanWidth); group <= last;
       group += map::kScanWidth) {
    const Atomic<map::State> *states = table.states() + group;
    for (uint64_t used = map::matchLive(states) | map::matchStates(states, map::kClaimed) |
                         map::matchStates(states, map::kCarved);
         used != 0;) {
      // Neighbours are scanned as one.
      const uint64_t after = used + (used & -used);
      const size_t from = group + __builtin_ctzll(used);
      const size_t to = group + (after == 0 ? map::kScanWidth : __builtin_ctzll(after));
      used &= after;
      const Range part = {max(base + from * slotSize, range.low),
                          min(base + to * slotSize, range.high)};
      if (part.low < part.high)
        scan(part);
    }
  }
}

// Memory of the program's may be a device's, or a file that has been cut short.
void PointerScan::scanCopy(Range range) {
  while (range.low < range.high && !hasFailed) {
    const long copied =
        os::copyFromSelf(copy, {range.low, min(range.high, range.low + kCopyBytes)});
    hasFailed = copied < 0;
    if (copied > 0)
      scan({addressOf(copy), addressOf(copy) + copied});
    range.low = copied > 0 ? range.low + copied : alignUp(range.low + 1, os::pageSize());
  }
}

void PointerScan::scanTouched(Range range, bool isOurs) {
  Range rest = {alignDown(range.low, os::pageSize()), alignUp(range.high, os::pageSize())};
  for (os::TouchedPages::Part found; (found = pages->firstIn(rest)).pages.bytes() != 0;) {
    const Range part = {max(found.pages.low, range.low), min(found.pages.high, range.high)};
    if (found.isResident && isOurs)
      scan(part);
    else
      scanCopy(part);
    rest.low = found.pages.high;
  }
}

// Below the pointer of a stack lies only what calls have left behind.
uintptr_t PointerScan::startOfUse(const os::Mapping &mapping) const {
  uintptr_t lowest = mapping.range.holds(ownStack) ? ownStack : mapping.range.high;
  for (size_t index = 0; index < paused->count; index++)
    if (const uintptr_t pointer = paused->threads[index].stackPointer; mapping.range.holds(pointer))
      lowest = min(lowest, pointer);
  const bool isStack =
      lowest != mapping.range.high && (mapping.isFirstStack || mapping.followsGuard);
  return isStack ? max(alignDown(lowest - kRedZone, kWord), mapping.range.low) : mapping.range.low;
}

bool PointerScan::isInScope(const os::Mapping &mapping, Range part, bool isHeap) {
  if (scope == Everything)
    return true;
  if (mapping.isShared || (!isHeap && part.bytes() < kLeastDeferred))
    return scope == BesideSnapshot;
  if (scope == BesideSnapshot)
    deferredBytes += part.bytes();
  else if (!mapping.isWipedByFork)
    deferredBytes -= part.bytes();
  return scope != BesideSnapshot;
}

void PointerScan::scanMapping(const os::Mapping &mapping) {
  if (!mapping.isReadable || mapping.range.meets(skipped) ||
      map::isMetadataMapping(mapping.range.low))
    return;
  const uintptr_t high = mapping.range.high;
  bool isAllHeap = true;
  for (uintptr_t at = mapping.range.low, end = 0; at < high; at = end) {
    map::SlotTable *table = map::tableAt(at);
    end = high < span.low || at >= span.high ? high : alignUp(at + 1, map::kChunkSize);
    while (end < high && map::tableAt(end) == table)
      end += map::kChunkSize;
    Range part = {at, min(end, high)};
    isAllHeap &= table != nullptr;
    if (!table && part.bytes() == mapping.range.bytes() && mapping.isWritable)
      part.low = startOfUse(mapping);
    if ((!table && !mapping.isWritable) || !isInScope(mapping, part, table != nullptr))
      continue;
    if (!table)
      scanTouched(part, false);
    else if (table->isSlab())
      scanSlab(*table, part);
    else if (map::slotIn(*table, 0).holdsBlock() || table->states()->load() == map::kClaimed)
      scanTouched(part, true);
  }
  // The program then need not copy these pages when it writes to them.
  if (scope == Snapshot && isAllHeap && !mapping.isShared && !mapping.range.holds(ownStack))
    os::discard(mapping.range.low, mapping.range.bytes());
}

bool PointerScan::scanProcess(Scope wanted, const os::Pause &pause) {
  os::TouchedPages touched;
  pages = &touched;
  paused = &pause;
  scope = wanted;
  const bool isWhole =
      os::forEachMapping([](const os::Mapping &mapping,
                            void *self) { static_cast<PointerScan *>(self)->scanMapping(mapping); },
                         this, scope == Snapshot);
  pages = nullptr;
  mark();
  scanned += touched.untouchedLooks() * kLookWork;
  scanned += scope != BesideSnapshot ? pause.count * kThreadWork : 0;
  return isWhole && !hasFailed;
}

} // namespace secheap::defences
