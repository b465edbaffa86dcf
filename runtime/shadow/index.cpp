#include "shadow/index.h"

#include "base/range.h"
#include "shadow/quick.h"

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

SECHEAP_INLINE Entry entryAt(uintptr_t address) {
  Entry entry = 0;
  const auto read = [&](const EntryPage &page) __attribute__((always_inline)) {
    entry = page.entries[indexOf(address)].acquire();
    return true;
  };
  return readPage(spanAt(address), read) ? entry : 0;
}

SECHEAP_INLINE Block decode(const EntryPage &page, uintptr_t start, Entry first) {
  if (SECHEAP_UNLIKELY(mayBeBig(first)))
    if (const Block big = decodeBig(recordAt(page, start)); big.start == start)
      return big;
  return decodeSmall(start, first);
}

// The live entry of the block that reaches the address, or 0. `granule` is where that lies.
SECHEAP_INLINE Entry ownerOf(uintptr_t address, uintptr_t &granule) {
  granule = alignDown(address, kGranule);
  const Entry own = entryAt(granule);
  if ((own & kLive) && address % kGranule >= (own & kStartsMidway))
    return own;
  if (address % kGranule >= kHalf)
    return 0;
  const Entry previous = entryAt(granule -= kGranule);
  return reachesNext(previous, geometry->padding) ? previous : 0;
}

// For a granule whose entry is far.
SECHEAP_INLINE bool findBig(uintptr_t granule, Block &found) {
  const Span *span = spanAt(granule);
  if (span->state().isFull())
    span = spanAt(granule = span->cover.acquire());
  return readPage(span, [&](const EntryPage &page) __attribute__((always_inline)) {
    if (&page != &kFullPage)
      found = decodeBig(recordAt(page, granule));
    return &page != &kFullPage;
  });
}

// The entries of a block lead back to its start, or to a far one. The result may be any block if
// that is freed meanwhile.
bool findAround(uintptr_t address, Block &found) {
  uintptr_t granule = 0;
  Entry entry = ownerOf(address, granule);
  const auto leadsOn = [&] { return (entry & kLive) == kInside && entry != kFarInside; };
  while (leadsOn()) {
    const uintptr_t from = granule - kGranule;
    const auto walk = [&](const EntryPage &page) {
      entry = page.entries[indexOf(granule = from)].acquire();
      while (leadsOn() && indexOf(granule) != 0)
        entry = page.entries[indexOf(granule -= kGranule)].acquire();
      return true;
    };
    if (!readPage(spanAt(from), walk))
      return false;
  }
  const bool isFound = entry == kFarInside ? findBig(granule, found)
                                           : find(granule + (entry & kStartsMidway), found);
  return entry != 0 && isFound && address - found.start < reachOf(found);
}

// The first live block that starts in (from, to], or 0.
uintptr_t firstStartAfter(uintptr_t from, uintptr_t to) {
  for (uintptr_t start = alignUp(from + 1, kHalf); start <= to; start += kHalf)
    if (startsAt(entryAt(start), start))
      return start;
  return 0;
}

// Visits the granules that a block owns in each span, for as long as `visit` returns true.
template <class Visit> SECHEAP_INLINE bool forEachPart(const Block &block, Visit visit) {
  const uintptr_t end = alignDown(block.start + reachOf(block), kGranule);
  for (uintptr_t at = alignDown(block.start, kGranule); at < end; at = alignUp(at + 1, kSpanBytes))
    if (!visit(Range{at, min(alignUp(at + 1, kSpanBytes), end)}))
      return false;
  return true;
}

// An address in both the block and a live one, or 0.
uintptr_t firstSharedBy(const Block &block) {
  uintptr_t shared = 0;
  const uintptr_t ends[] = {block.start, block.start + reachOf(block) - kHalf};
  for (const uintptr_t address : ends)
    if (ownerOf(address, shared) != 0)
      return address;
  const bool isClear = forEachPart(block, [&](Range part) {
    shared = part.low + kHalf;
    return !readPage(spanAt(part.low), [&](const EntryPage &page) {
      return isAnyLive(page.entries + indexOf(part.low), part.bytes() / kGranule);
    });
  });
  while (!isClear && shared < ends[1] && !(entryAt(shared) & kLive))
    shared += kGranule;
  return isClear ? 0 : shared;
}

// False if there is no memory.
bool writePart(const Block &block, Range part) {
  Span *span = spanAt(part.low);
  if (SECHEAP_UNLIKELY(!span && !(span = makeSpanAt(part.low))))
    return false;
  const uintptr_t end = block.start + block.size;
  const size_t room = end - min(end, part.low);
  const size_t count = part.bytes() / kGranule;
  const size_t far = room < kFar ? 0 : min((room - kFar) / kGranule + 1, count);
  const bool isFirst = part.low <= block.start;
  if (far == kPageEntries && !isFirst) {
    span->cover.release(block.start);
    if (span->takeFullPage())
      return true;
  }
  EntryPage *page = span->hold();
  if (SECHEAP_UNLIKELY(!page))
    return false;

  const size_t index = indexOf(part.low);
  if (far != 0 || (isFirst && block.ownsPages))
    for (size_t line = index / kLineEntries; line * kLineEntries < index + max<size_t>(far, 1);
         line++)
      encodeBig(page->margin().records[line], block);
  __atomic_thread_fence(__ATOMIC_RELEASE); // The records, for whoever reads a far entry.
  // Only a block that owns pages has granules beyond its end.
  const size_t within = min(room / kGranule + 1, count);
  const Entry head =
      firstEntryOf(block.start, min(room, kFar), block.ownsPages ? kNoteBits : block.note);
  const auto put = [&](size_t from, size_t to, Entry first, Entry step) {
    if (from != to)
      fill(page->entries + index + from, to - from, isFirst && from == 0 ? head : first, first,
           step);
  };
  put(0, far, kFarInside, 0);
  put(far, within, (room - far * kGranule) << kRoomShift | kInside, kStep);
  put(within, count, kInside, 0);
  return true;
}

void clearPart(const Block &block, Range part) {
  Span &span = *spanAt(part.low);
  const Span::State seen = span.state();
  if (seen.isFull())
    span.dropFullPage();
  if (seen.isFull() || seen.holds() == 0)
    return;
  const bool isFirst = part.low <= block.start;
  markRemoved(seen.page()->entries + indexOf(part.low), part.bytes() / kGranule,
              isFirst ? removedStartAt(block.start) : kWasInside);
  // Or a small block at the same start, whose note is all ones, would take the record for its own.
  if (isFirst && (block.ownsPages || block.size + (block.start & kHalf) >= kFar))
    recordAt(*seen.page(), block.start).start.store(0);
  if (span.letGo())
    span.retireLater();
}

// False, with nothing written, if there is no memory.
bool write(const Block &block) {
  uintptr_t written = 0;
  const auto writeOne = [&](Range part) {
    const bool isDone = writePart(block, part);
    written = isDone ? part.high : written;
    return isDone;
  };
  if (SECHEAP_LIKELY(forEachPart(block, writeOne)))
    return true;
  forEachPart(block, [&](Range part) {
    if (part.low < written)
      clearPart(block, part);
    return part.low < written;
  });
  return false;
}

SECHEAP_INLINE bool isInHeap(uintptr_t address) {
  const uintptr_t start = geometry->breakStart;
  return (start != 0 && address >= start &&
          address < addressOf(__atomic_load_n(&__curbrk, __ATOMIC_RELAXED))) ||
         isInArena(address);
}

// Slow: it is for reports. The start is 0 if a later block has taken its place.
bool findRemovedAround(uintptr_t address, uintptr_t &start) {
  uintptr_t granule = alignDown(address, kGranule);
  const auto isRemoved = [](Entry entry) { return entry != 0 && !(entry & kLive); };
  if (const Entry own = entryAt(granule);
      address % kGranule < kHalf && (!isRemoved(own) || own == removedStartAt(kHalf)))
    granule -= kGranule;
  const bool isFound = isRemoved(entryAt(granule));
  while (entryAt(granule) == kWasInside)
    granule -= kGranule;
  // A span that had the full page knows its block, and the one before a last part is such a span.
  const Span *span = spanAt(granule);
  const uintptr_t starts[] = {granule, granule + kHalf,
                              span && !span->state().page() ? span->cover.acquire() : 0};
  start = 0;
  for (const uintptr_t each : starts)
    start = each != 0 && each <= address && wasRemoved(each) ? each : start;
  return isFound || start != 0;
}

// For an address that no live block reaches. kUnbounded if it may be anyone's.
SECHEAP_INLINE size_t clearanceAt(uintptr_t address) {
  if (geometry->layout == Layout::Chunked && isInHeap(address))
    return 0;
  // No correct access runs from other memory into a block, or starts in its header.
  const size_t distance = geometry->layout == Layout::Chunked ? 8 : kLookAhead;
  const uintptr_t next = firstStartAfter(address, address + distance);
  if (next == 0)
    return kUnbounded;
  return geometry->layout == Layout::Chunked ? 0 : next - address;
}

SECHEAP_NOINLINE SECHEAP_KEEPS_REGISTERS size_t roomSlowlyAt(uintptr_t address) {
  if (!map::isInReach(address))
    return kUnbounded;
  uintptr_t granule = 0;
  const Entry entry = ownerOf(address, granule);
  if (entry == 0)
    return clearanceAt(address);
  uintptr_t end = granule + roomIn(entry);
  if (Block block = {}; roomIn(entry) == kFar && findBig(granule, block))
    end = block.start + block.size;
  return end - min(end, address);
}

} // namespace

SECHEAP_SEALED os::Sealed<Geometry> geometry = {};

bool reserve() {
  auto &leaves = map::other::leaves;
  leaves.value =
      pointerTo<Atomic<map::other::Span *>>(os::mapGuarded(map::kRootEntries * sizeof(void *)));
  geometry.value.arenas = pointerTo<Atomic<uint8_t>>(os::mapGuarded(kArenaBitmapBytes));
  return leaves.value && geometry->arenas;
}

void start(Layout layout, uintptr_t breakStart) {
  geometry.value = {layout, paddingOf(layout), breakStart, geometry->arenas};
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
  if (SECHEAP_UNLIKELY(!map::isInReach(block.start | block.size) ||
                       !map::isInReach(block.start + reachOf(block)) || block.start % kHalf != 0))
    return Added::NoMemory;
  if (const uintptr_t shared = firstSharedBy(block); SECHEAP_UNLIKELY(shared != 0)) {
    Block met = {};
    other = findAround(shared, met) ? met.start : shared;
    return Added::Overlaps;
  }
  return write(block) ? Added::Done : Added::NoMemory;
}

bool replace(const Block &block) {
  Block met = {};
  while (const uintptr_t shared = firstSharedBy(block))
    if (!findAround(shared, met) || !remove(met.start, met))
      break; // Another thread is changing it.
  return write(block);
}

bool remove(uintptr_t start, Block &removed) {
  Span *span = map::isInReach(start) ? spanAt(start) : nullptr;
  const Span::State seen = span ? span->state() : Span::State{};
  const Entry first = seen.page() ? seen.page()->entries[indexOf(start)].acquire() : 0;
  if (!startsAt(first, start))
    return false;
  removed = decode(*seen.page(), start, first);
  if (!claim(*span, seen, start, first))
    return false;
  // The first span comes last, so that it is the last to be retired: it tells of a second free.
  Range head = {};
  forEachPart(removed, [&](Range part) {
    if (part.low <= start)
      head = part;
    else
      clearPart(removed, part);
    return true;
  });
  clearPart(removed, head);
  return true;
}

bool find(uintptr_t start, Block &found) {
  return map::isInReach(start) &&
         readPage(spanAt(start), [&](const EntryPage &page) __attribute__((always_inline)) {
           const Entry first = page.entries[indexOf(start)].acquire();
           if (startsAt(first, start))
             found = decode(page, start, first);
           return startsAt(first, start);
         });
}

bool wasRemoved(uintptr_t start) {
  return map::isInReach(start) && start % kHalf == 0 && entryAt(start) == removedStartAt(start);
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

// Most that the checks ask about is a global near the heap, or the last bytes of a block.
SECHEAP_KEEPS_REGISTERS size_t roomAt(uintptr_t address) {
  const Span *span = spanAt(address);
  if (!span || !isOn())
    return kUnbounded;
  if (SECHEAP_UNLIKELY(address % kSpanBytes - kGranule >= kSpanBytes - kGranule - kLookAhead))
    return roomSlowlyAt(address);
  const Span::State seen = span->state();
  if (!seen.page())
    return isInHeap(address) ? roomSlowlyAt(address) : kUnbounded;
  const Atomic<Entry> *own = seen.page()->entries + indexOf(address);
  Entry entry = own->load();
  size_t offset = address % kGranule;
  if (!(entry & kLive) || offset < (entry & kStartsMidway))
    entry = own[-1].load(), offset += kGranule;
  const bool isPlain = offset < roomIn(entry) && roomIn(entry) < kFar && span->stillHas(seen);
  return isPlain ? roomIn(entry) - offset : roomSlowlyAt(address);
}

Place describe(uintptr_t address) {
  if (!isOn() || !map::isInReach(address))
    return {};
  if (Block block = {}; findAround(address, block))
    return {Place::Live, block.start, block.size, address - block.start};
  const size_t clearance = clearanceAt(address);
  if (clearance == kUnbounded)
    return {};
  if (uintptr_t start = 0; clearance == 0 && findRemovedAround(address, start))
    return {Place::Freed, start, 0, start != 0 ? address - start : 0};
  return {Place::Unused, 0, clearance};
}

Totals measure() {
  Totals totals = {0, 0, entryPagesInUse() * (sizeof(EntryPage) + sizeof(Margin))};
  for (uintptr_t low = 0; isOn() && map::isInReach(low); low += kSpanBytes) {
    const Span *span = spanAt(low);
    if (!span)
      low += (map::kLeafRows - 1) * kSpanBytes;
    Totals own = {};
    const auto count = [&](const EntryPage &page) {
      own = {};
      for (size_t index = 0; &page != &kFullPage && index < kPageEntries; index++) {
        const Entry entry = page.entries[index].acquire();
        const uintptr_t start = low + index * kGranule + (entry & kStartsMidway);
        if (entry & kStarts)
          own = {own.blocks + 1, own.bytes + decode(page, start, entry).size, 0};
      }
      return true;
    };
    if (readPage(span, count))
      totals = {totals.blocks + own.blocks, totals.bytes + own.bytes, totals.indexBytes};
  }
  return totals;
}

} // namespace secheap::shadow::index
