#include "shadow/index.h"

#include "shadow/entry.h"

extern "C" void *__curbrk;

namespace secheap::shadow::index {
namespace {

// How far ahead of a stray address a block is looked for.
constexpr size_t kLookAhead = 256;

constexpr size_t kArenaBitmapBytes = (size_t{1} << kAddressBits) / kArenaBytes / 8;

// Calls `read` with the span's page, if it has one, until no reuse of that came in between.
template <class Read> SECHEAP_INLINE bool readPage(const Span *span, Read read) {
  for (Span::State seen = {}; span && (seen = span->state()).page();)
    if (const bool result = read(*seen.page()); SECHEAP_LIKELY(span->stillHas(seen)))
      return result;
  return false;
}

SECHEAP_INLINE bool readEntry(const EntryPage &page, size_t granule, uint16_t flag, Block &block) {
  const uint16_t entry = page.entries[granule % kPageEntries].acquire();
  block = decode(page, granule, entry);
  return (entry & flag) != 0;
}

SECHEAP_INLINE bool findWith(uint16_t flag, uintptr_t start, Block &found) {
  const size_t granule = granuleOf(start);
  return start >> kAddressBits == 0 &&
         readPage(spanOf(granule),
                  [&](const EntryPage &page) __attribute__((always_inline)) {
                    return readEntry(page, granule, flag, found);
                  }) &&
         found.start == start;
}

SECHEAP_INLINE bool reaches(const Block &block, uintptr_t address) {
  return address - block.start < reachOf(block);
}

// Covers and crossings are never cleared, so each is only a candidate.
SECHEAP_INLINE bool findAround(uintptr_t address, Block &found) {
  const size_t granule = granuleOf(address);
  const Span *span = spanOf(granule);
  if (!span)
    return false;
  const bool isFound = readPage(span, [&](const EntryPage &page) __attribute__((always_inline)) {
    const size_t line = granule % kPageEntries / kLineEntries;
    uint32_t live = page.liveIn(line) & ((uint64_t{2} << granule % kLineEntries) - 1);
    for (; live != 0; live ^= uint32_t{1} << floorLog2(live))
      if (readEntry(page, alignDown(granule, kLineEntries) + floorLog2(live), kLive, found) &&
          found.start <= address)
        return reaches(found, address);
    const size_t cover = alignDown(granule, kPageEntries) + page.margin().covers[line].load();
    return readEntry(page, cover, kLive, found) && reaches(found, address);
  });
  if (SECHEAP_LIKELY(isFound))
    return true;
  const uintptr_t crossing =
      span->mayBeCrossedAt(granule % kPageEntries) ? span->crossingStart() : 0;
  return crossing != 0 && findWith(kLive, crossing, found) && reaches(found, address);
}

// The first live block that starts in [from, to), or 0.
SECHEAP_INLINE uintptr_t firstStartIn(uintptr_t from, uintptr_t to) {
  const size_t last = granuleOf(to - 1);
  for (size_t first = granuleOf(from); first <= last;
       first = alignDown(first, kPageEntries) + kPageEntries) {
    Block found = {};
    const auto search = [&](const EntryPage &page) __attribute__((always_inline)) {
      const size_t end = min(last + 1, alignDown(first, kPageEntries) + kPageEntries);
      for (size_t line = first / kLineEntries; line * kLineEntries < end; line++) {
        uint32_t wanted = UINT32_MAX << (line == first / kLineEntries ? first % kLineEntries : 0);
        if ((line + 1) * kLineEntries > end)
          wanted &= (uint32_t{1} << end % kLineEntries) - 1;
        for (uint32_t live = page.liveIn(line % kLines) & wanted; live != 0; live &= live - 1)
          if (readEntry(page, line * kLineEntries + __builtin_ctz(live), kLive, found) &&
              found.start - from < to - from)
            return true;
      }
      return false;
    };
    if (readPage(spanOf(first), search))
      return found.start;
  }
  return 0;
}

SECHEAP_NOINLINE bool addCrossings(uintptr_t start, size_t last) {
  for (size_t granule = alignDown(granuleOf(start), kPageEntries) + kPageEntries; granule <= last;
       granule += kPageEntries) {
    Span *span = makeSpanOf(granule);
    if (!span)
      return false;
    span->setCrossing(start, min(last - granule + 1, kPageEntries));
  }
  return true;
}

bool isInHeap(uintptr_t address) {
  const uintptr_t start = geometry->breakStart;
  return (start != 0 && address >= start &&
          address < addressOf(__atomic_load_n(&__curbrk, __ATOMIC_RELAXED))) ||
         isInArena(address);
}

// Slow: it is for reports.
bool findRemovedAround(uintptr_t address, Block &found) {
  const size_t granule = granuleOf(address);
  const Span *span = spanOf(granule);
  const auto holds = [&] { return address - found.start < max<size_t>(found.size, 1); };
  const auto search = [&](const EntryPage &page) {
    for (size_t back = 0; back <= granule % kPageEntries; back++)
      if (readEntry(page, granule - back, kRemoved, found) && holds())
        return true;
    return false;
  };
  return readPage(span, search) ||
         (span && findWith(kRemoved, span->crossingStart(), found) && holds());
}

// For an address that no live block reaches. kUnbounded if it may be anyone's.
SECHEAP_NOINLINE size_t clearanceAt(uintptr_t address) {
  if (geometry->layout == Layout::Chunked && isInHeap(address))
    return 0;
  // No correct access runs from other memory into a block, or starts in its header.
  const size_t distance = geometry->layout == Layout::Chunked ? 8 : kLookAhead;
  const uintptr_t next = firstStartIn(address, address + distance + 1);
  if (next == 0)
    return kUnbounded;
  return geometry->layout == Layout::Chunked ? 0 : next - address;
}

SECHEAP_NOINLINE SECHEAP_KEEPS_REGISTERS size_t roomSlowlyAt(uintptr_t address) {
  if (!isOn() || address >> kAddressBits != 0)
    return kUnbounded;
  if (Block block = {}; findAround(address, block))
    return block.size - min(block.size, address - block.start);
  return clearanceAt(address);
}

} // namespace

SECHEAP_SEALED os::Sealed<Geometry> geometry = {};

bool reserve() {
  leaves.value = pointerTo<Atomic<Span *>>(os::mapGuarded(kLeaves * sizeof(void *)));
  geometry.value.arenas = pointerTo<Atomic<uint8_t>>(os::mapGuarded(kArenaBitmapBytes));
  return leaves.value && geometry->arenas;
}

void start(Layout layout, uintptr_t breakStart) {
  geometry.value = layout == Layout::Chunked
                       ? Geometry{layout, kLeastGranuleShift + 1, 8, breakStart, geometry->arenas}
                       : Geometry{layout, kLeastGranuleShift, 1, breakStart, geometry->arenas};
}

void forgetBreak() {
  if (const os::Unsealed unsealed; unsealed)
    geometry.value.breakStart = 0;
}

void abandon() {
  if (const os::Unsealed unsealed; unsealed)
    geometry.value.layout = Layout::Off;
}

Added add(const Block &block, uintptr_t &other) {
  const size_t granule = granuleOf(block.start);
  const uintptr_t end = block.start + reachOf(block);
  Block before = {};
  other = findAround(block.start, before) ? before.start : firstStartIn(block.start, end);

  const size_t last = granuleOf(end - 1);
  Span *span = spanOf(granule);
  if (SECHEAP_UNLIKELY(end >> kAddressBits != 0 || block.size >> kBigSizeBits != 0 ||
                       block.start % kAlignment != 0 || (!span && !(span = makeSpanOf(granule))) ||
                       ((last ^ granule) >= kPageEntries && !addCrossings(block.start, last))))
    return Added::NoMemory;
  EntryPage *page = span->hold();
  if (SECHEAP_UNLIKELY(!page))
    return Added::NoMemory;

  const size_t index = granule % kPageEntries;
  const bool isBig = block.size >= kBig || block.ownsPages;
  if (isBig)
    page->margin().bigSizes[index / kLineEntries].store(encodeBig(block));
  const size_t lastLine = min(index + (last - granule), kPageEntries - 1) / kLineEntries;
  for (size_t line = index / kLineEntries + 1; line <= lastLine; line++)
    page->margin().covers[line].store(index);
  if (SECHEAP_UNLIKELY(other != 0 && (page->entries[index].load() & kLive)))
    span->letGo(); // The hold of the entry that this replaces.
  page->entries[index].release(encode(block, isBig ? kBig : block.size));
  return other != 0 ? Added::Overlaps : Added::Done;
}

bool find(uintptr_t start, Block &found) { return findWith(kLive, start, found); }

bool wasRemoved(uintptr_t start) {
  Block found = {};
  return findWith(kRemoved, start, found);
}

void addArena(uintptr_t address) {
  const size_t number = address / kArenaBytes;
  __atomic_fetch_or(&geometry->arenas[number / 8 % kArenaBitmapBytes].value, 1 << number % 8,
                    __ATOMIC_RELAXED);
}

bool isInArena(uintptr_t address) {
  const size_t number = address / kArenaBytes;
  return number / 8 < kArenaBitmapBytes &&
         (geometry->arenas[number / 8].load() >> number % 8 & 1) != 0;
}

SECHEAP_KEEPS_REGISTERS size_t roomAt(uintptr_t address) {
  const size_t granule = granuleOf(address);
  const Span *span = spanOf(granule);
  if (!span)
    return kUnbounded;
  const Span::State seen = span->state();
  if (const EntryPage *page = seen.page(); SECHEAP_LIKELY(page)) {
    const size_t earlier =
        candidateFor(*page, granule, page->liveIn(granule % kPageEntries / kLineEntries));
    const uint16_t entry = page->entries[earlier % kPageEntries].acquire();
    const Block block = decode(*page, earlier, entry);
    if (SECHEAP_LIKELY((entry & kLive) && address - block.start < block.size &&
                       span->stillHas(seen) && isOn()))
      return block.size - (address - block.start);
  }
  return roomSlowlyAt(address);
}

Place describe(uintptr_t address) {
  if (!isOn() || address >> kAddressBits != 0)
    return {};
  Block block = {};
  if (findAround(address, block))
    return {Place::Live, block.start, block.size, address - block.start};
  const size_t clearance = clearanceAt(address);
  if (clearance == kUnbounded)
    return {};
  if (clearance == 0 && findRemovedAround(address, block))
    return {Place::Freed, block.start, 0, address - block.start};
  return {Place::Unused, 0, clearance};
}

Totals measure() {
  Totals totals = {0, 0, entryPagesInUse() * (sizeof(EntryPage) + sizeof(Margin))};
  for (size_t number = 0; isOn() && number < kLeaves * kLeafSpans; number++) {
    const Span *span = spanOf(number * kPageEntries);
    if (!span)
      number += kLeafSpans - 1;
    Totals own = {};
    const auto count = [&](const EntryPage &page) __attribute__((always_inline)) {
      own = {};
      for (size_t index = 0; index < kPageEntries; index++)
        if (Block block = {}; readEntry(page, index, kLive, block))
          own = {own.blocks + 1, own.bytes + block.size, 0};
      return true;
    };
    if (readPage(span, count))
      totals = {totals.blocks + own.blocks, totals.bytes + own.bytes, totals.indexBytes};
  }
  return totals;
}

} // namespace secheap::shadow::index
