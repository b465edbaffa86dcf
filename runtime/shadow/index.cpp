#include "shadow/index.h"

#include "shadow/entry.h"

extern "C" void *__curbrk;

namespace secheap::shadow::index {
namespace {

// How far ahead of a stray address a block is looked for.
constexpr size_t kLookAhead = 256;

constexpr size_t kArenaBitmapBytes = (size_t{1} << kAddressBits) / kArenaBytes / 8;

// Calls `read` with the stretch's sheet, if it has one, until no reuse of that came in between.
template <class Read> SECHEAP_INLINE bool readSheet(const Stretch *stretch, Read read) {
  for (Stretch::State seen = {}; stretch && (seen = stretch->state()).sheet();)
    if (const bool result = read(*seen.sheet()); SECHEAP_LIKELY(stretch->stillHas(seen)))
      return result;
  return false;
}

SECHEAP_INLINE bool readEntry(const Sheet &sheet, size_t granule, uint16_t flag, Block &block) {
  const uint16_t entry = sheet.entries[granule % kSheetEntries].acquire();
  block = decode(sheet, granule, entry);
  return (entry & flag) != 0;
}

SECHEAP_INLINE bool findWith(uint16_t flag, uintptr_t start, Block &found) {
  const size_t granule = granuleOf(start);
  return start >> kAddressBits == 0 &&
         readSheet(stretchOf(granule),
                   [&](const Sheet &sheet) __attribute__((always_inline)) {
                     return readEntry(sheet, granule, flag, found);
                   }) &&
         found.start == start;
}

SECHEAP_INLINE bool reaches(const Block &block, uintptr_t address) {
  return address - block.start < reachOf(block);
}

// Covers and spans are never cleared, so each is only a candidate.
SECHEAP_INLINE bool findAround(uintptr_t address, Block &found) {
  const size_t granule = granuleOf(address);
  const Stretch *stretch = stretchOf(granule);
  if (!stretch)
    return false;
  const bool isFound = readSheet(stretch, [&](const Sheet &sheet) __attribute__((always_inline)) {
    const size_t line = granule % kSheetEntries / kLineEntries;
    uint32_t live = sheet.liveIn(line) & ((uint64_t{2} << granule % kLineEntries) - 1);
    for (; live != 0; live ^= uint32_t{1} << floorLog2(live))
      if (readEntry(sheet, alignDown(granule, kLineEntries) + floorLog2(live), kLive, found) &&
          found.start <= address)
        return reaches(found, address);
    const size_t cover = alignDown(granule, kSheetEntries) + sheet.margin().covers[line].load();
    return readEntry(sheet, cover, kLive, found) && reaches(found, address);
  });
  if (SECHEAP_LIKELY(isFound))
    return true;
  const uintptr_t spanning =
      stretch->mayBeSpannedAt(granule % kSheetEntries) ? stretch->spanningStart() : 0;
  return spanning != 0 && findWith(kLive, spanning, found) && reaches(found, address);
}

// The first live block that starts in [from, to), or 0.
SECHEAP_INLINE uintptr_t firstStartIn(uintptr_t from, uintptr_t to) {
  const size_t last = granuleOf(to - 1);
  for (size_t first = granuleOf(from); first <= last;
       first = alignDown(first, kSheetEntries) + kSheetEntries) {
    Block found = {};
    const auto search = [&](const Sheet &sheet) __attribute__((always_inline)) {
      const size_t end = min(last + 1, alignDown(first, kSheetEntries) + kSheetEntries);
      for (size_t line = first / kLineEntries; line * kLineEntries < end; line++) {
        uint32_t wanted = UINT32_MAX << (line == first / kLineEntries ? first % kLineEntries : 0);
        if ((line + 1) * kLineEntries > end)
          wanted &= (uint32_t{1} << end % kLineEntries) - 1;
        for (uint32_t live = sheet.liveIn(line % kLines) & wanted; live != 0; live &= live - 1)
          if (readEntry(sheet, line * kLineEntries + __builtin_ctz(live), kLive, found) &&
              found.start - from < to - from)
            return true;
      }
      return false;
    };
    if (readSheet(stretchOf(first), search))
      return found.start;
  }
  return 0;
}

SECHEAP_NOINLINE bool addSpans(uintptr_t start, size_t last) {
  for (size_t granule = alignDown(granuleOf(start), kSheetEntries) + kSheetEntries; granule <= last;
       granule += kSheetEntries) {
    Stretch *stretch = makeStretchOf(granule);
    if (!stretch)
      return false;
    stretch->setSpanning(start, min(last - granule + 1, kSheetEntries));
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
  const Stretch *stretch = stretchOf(granule);
  const auto holds = [&] { return address - found.start < max<size_t>(found.size, 1); };
  const auto search = [&](const Sheet &sheet) {
    for (size_t back = 0; back <= granule % kSheetEntries; back++)
      if (readEntry(sheet, granule - back, kRemoved, found) && holds())
        return true;
    return false;
  };
  return readSheet(stretch, search) ||
         (stretch && findWith(kRemoved, stretch->spanningStart(), found) && holds());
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
  leaves.value = pointerTo<Atomic<Stretch *>>(os::mapGuarded(kLeaves * sizeof(void *)));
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
  Stretch *stretch = stretchOf(granule);
  if (SECHEAP_UNLIKELY(end >> kAddressBits != 0 || block.start % kAlignment != 0 ||
                       (!stretch && !(stretch = makeStretchOf(granule))) ||
                       ((last ^ granule) >= kSheetEntries && !addSpans(block.start, last))))
    return Added::NoMemory;
  Sheet *sheet = stretch->hold();
  if (SECHEAP_UNLIKELY(!sheet))
    return Added::NoMemory;

  const size_t index = granule % kSheetEntries;
  const bool isBig = block.size >= kBig || block.ownsPages;
  if (isBig)
    sheet->margin().bigSizes[index / kLineEntries].store(
        uint64_t{block.ownsPages} << 63 | uint64_t{block.note >> 3 & 0x7fff} << kAddressBits |
        block.size);
  const size_t lastLine = min(index + (last - granule), kSheetEntries - 1) / kLineEntries;
  for (size_t line = index / kLineEntries + 1; line <= lastLine; line++)
    sheet->margin().covers[line].store(index);
  if (SECHEAP_UNLIKELY(other != 0 && (sheet->entries[index].load() & kLive)))
    stretch->letGo(); // The hold of the entry that this replaces.
  sheet->entries[index].release(encode(block, isBig ? kBig : block.size));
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
  const Stretch *stretch = stretchOf(granule);
  if (!stretch)
    return kUnbounded;
  const Stretch::State seen = stretch->state();
  if (const Sheet *sheet = seen.sheet(); SECHEAP_LIKELY(sheet)) {
    const size_t earlier =
        candidateFor(*sheet, granule, sheet->liveIn(granule % kSheetEntries / kLineEntries));
    const uint16_t entry = sheet->entries[earlier % kSheetEntries].acquire();
    const Block block = decode(*sheet, earlier, entry);
    if (SECHEAP_LIKELY((entry & kLive) && address - block.start < block.size &&
                       stretch->stillHas(seen) && isOn()))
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
  Totals totals = {0, 0, sheetsInUse() * (sizeof(Sheet) + sizeof(Margin))};
  for (size_t number = 0; isOn() && number < kLeaves * kLeafStretches; number++) {
    const Stretch *stretch = stretchOf(number * kSheetEntries);
    if (!stretch)
      number += kLeafStretches - 1;
    Totals own = {};
    const auto count = [&](const Sheet &sheet) __attribute__((always_inline)) {
      own = {};
      for (size_t index = 0; index < kSheetEntries; index++)
        if (Block block = {}; readEntry(sheet, index, kLive, block))
          own = {own.blocks + 1, own.bytes + block.size, 0};
      return true;
    };
    if (readSheet(stretch, count))
      totals = {totals.blocks + own.blocks, totals.bytes + own.bytes, totals.indexBytes};
  }
  return totals;
}

} // namespace secheap::shadow::index
