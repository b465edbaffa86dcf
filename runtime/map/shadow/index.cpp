#include "map/shadow/index.h"

#include "map/shadow/stretch.h"
#include "os/memory.h"

extern "C" void *__curbrk;

namespace secheap::map::shadow {
namespace {

// An entry: live, removed, 16 bytes into its granule, three bits of the note, and ten of the size.
constexpr uint16_t kLive = 0x8000;
constexpr uint16_t kRemoved = 0x4000;
constexpr unsigned kHalfShift = 13;
constexpr unsigned kNoteShift = 10;
constexpr uint16_t kBig = 0x3ff; // The size is in the margin, below the rest of the note.
constexpr size_t kAlignment = 16;
constexpr size_t kLeastPage = 4096;
// How far ahead of a stray address a block is looked for.
constexpr size_t kLookAhead = 256;

struct Geometry {
  Layout layout;
  uint8_t shift;
  uintptr_t breakStart;
};
os::Sealed<Geometry> geometry = {};

Atomic<uint8_t> arenas[(size_t{1} << kAddressBits) / kArenaBytes / 8];

SECHEAP_INLINE size_t granuleOf(uintptr_t address) { return address >> geometry->shift; }

// The bytes from its start that nothing else can own.
SECHEAP_INLINE size_t reachOf(const Block &block) {
  if (geometry->layout == Layout::Padded)
    return block.size + 1;
  if (SECHEAP_UNLIKELY(block.ownsPages))
    return alignUp(block.start + block.size + 1, kLeastPage) - block.start;
  return max<size_t>(alignUp(block.size + 8, kAlignment), 32);
}

SECHEAP_INLINE Block decode(const Sheet &sheet, size_t granule, uint16_t entry) {
  Block block = {(granule << geometry->shift) + (entry >> kHalfShift & 1) * kAlignment,
                 static_cast<size_t>(entry & kBig), static_cast<uint32_t>(entry >> kNoteShift & 7)};
  if (SECHEAP_UNLIKELY(block.size == kBig)) {
    const uint64_t big = sheet.margin().bigSizes[granule % kSheetEntries / kLineEntries].load();
    block.size = big % (uint64_t{1} << kAddressBits);
    block.note |= (big >> kAddressBits & 0x7fff) << 3;
    block.ownsPages = big >> 63 != 0;
  }
  return block;
}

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
                   [&](const Sheet &sheet) { return readEntry(sheet, granule, flag, found); }) &&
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
  const bool isFound = readSheet(stretch, [&](const Sheet &sheet) {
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
  const uintptr_t spanning = stretch->spanning.acquire();
  return spanning != 0 && findWith(kLive, spanning, found) && reaches(found, address);
}

// The first live block that starts in [from, to), or 0.
SECHEAP_INLINE uintptr_t firstStartIn(uintptr_t from, uintptr_t to) {
  const size_t last = granuleOf(to - 1);
  for (size_t first = granuleOf(from); first <= last;
       first = alignDown(first, kSheetEntries) + kSheetEntries) {
    Block found = {};
    const auto search = [&](const Sheet &sheet) {
      const size_t end = min(last + 1, alignDown(first, kSheetEntries) + kSheetEntries);
      uint32_t wanted = UINT32_MAX << first % kLineEntries;
      for (size_t line = first / kLineEntries; line * kLineEntries < end;
           line++, wanted = UINT32_MAX) {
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
    stretch->spanning.release(start);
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
  return readSheet(stretch,
                   [&](const Sheet &sheet) {
                     for (size_t back = 0; back <= granule % kSheetEntries; back++)
                       if (readEntry(sheet, granule - back, kRemoved, found) && holds())
                         return true;
                     return false;
                   }) ||
         (stretch && findWith(kRemoved, stretch->spanning.acquire(), found) && holds());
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

} // namespace

void start(Layout layout, uintptr_t breakStart) {
  const uint8_t shift = layout == Layout::Chunked ? kLeastGranuleShift + 1 : kLeastGranuleShift;
  geometry.value = {layout, shift, breakStart};
  geometry.seal();
}

void abandon() {
  os::protect(addressOf(&geometry), sizeof geometry, os::Protection::ReadWrite);
  geometry.value.layout = Layout::Off;
}

bool isOn() { return geometry->layout != Layout::Off; }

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
  const size_t half = (block.start - (granule << geometry->shift)) / kAlignment;
  if (SECHEAP_UNLIKELY(other != 0 && (sheet->entries[index].load() & kLive)))
    stretch->letGo(); // The hold of the entry that this replaces.
  sheet->entries[index].release(kLive | half << kHalfShift | (block.note & 7) << kNoteShift |
                                (isBig ? kBig : block.size));
  return other != 0 ? Added::Overlaps : Added::Done;
}

bool remove(uintptr_t start, Block &removed) {
  const size_t granule = granuleOf(start);
  Stretch *stretch = stretchOf(granule);
  uint16_t entry = 0;
  Atomic<uint16_t> *place = nullptr;
  const auto read = [&](Sheet &sheet) {
    place = &sheet.entries[granule % kSheetEntries];
    entry = place->acquire();
    removed = decode(sheet, granule, entry);
    return (entry & kLive) != 0;
  };
  if (SECHEAP_UNLIKELY(start >> kAddressBits != 0 || !readSheet(stretch, read) ||
                       removed.start != start))
    return false;
  if (__libc_single_threaded)
    place->store(entry ^ kLive ^ kRemoved);
  else if (!place->compareAndSwap(entry, entry ^ kLive ^ kRemoved))
    return false;
  stretch->letGo();
  return true;
}

bool find(uintptr_t start, Block &found) { return findWith(kLive, start, found); }

bool wasRemoved(uintptr_t start) {
  Block found = {};
  return findWith(kRemoved, start, found);
}

void addArena(uintptr_t address) {
  const size_t number = address / kArenaBytes;
  __atomic_fetch_or(&arenas[number / 8 % sizeof arenas].value, 1 << number % 8, __ATOMIC_RELAXED);
}

bool isInArena(uintptr_t address) {
  const size_t number = address / kArenaBytes;
  return number / 8 < sizeof arenas && (arenas[number / 8].load() >> number % 8 & 1) != 0;
}

SECHEAP_KEEPS_REGISTERS size_t roomAt(uintptr_t address) {
  if (SECHEAP_UNLIKELY(!isOn() || address >> kAddressBits != 0))
    return kUnbounded;
  if (Block block = {}; findAround(address, block))
    return block.size - min(block.size, address - block.start);
  return clearanceAt(address);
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
    const auto count = [&](const Sheet &sheet) {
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

} // namespace secheap::map::shadow
