// How a block is written into its entries. map/other_index.h has the part that the checks read.
#pragma once

#include "shadow/index.h"
#include "shadow/span.h"

namespace secheap::shadow::index {

using map::other::kFar;
using map::other::kGranule;
using map::other::kHalf;
using map::other::kRoomShift;
using map::other::kStartsMidway;

// A block's first entry has kStartsFirst or kStartsMidway, by the half that it starts in, and below
// those three bits of the note. Its other entries have kInside.
inline constexpr Entry kStartsFirst = 8;
inline constexpr Entry kStarts = kStartsFirst | kStartsMidway;
inline constexpr Entry kNoteBits = 7;
inline constexpr Entry kInside = 1;
inline constexpr Entry kLive = kStarts | kInside;
inline constexpr Entry kFarInside = kFar << kRoomShift | kInside;
inline constexpr Entry kStep = kGranule << kRoomShift; // From one entry of a block to the next.

// What a removed block leaves, so that reports can tell of it.
inline constexpr Entry kWasInside = 2;
constexpr Entry removedStartAt(uintptr_t start) { return 4 | (start & kHalf) >> 3; }

constexpr size_t roomIn(Entry entry) { return entry >> kRoomShift; }
constexpr size_t indexOf(uintptr_t address) { return address / kGranule % kPageEntries; }

constexpr Entry startFlagOf(uintptr_t start) { return kStartsFirst + (start & kHalf) / 2; }
constexpr bool hasStartFlag(Entry entry, uintptr_t start) { return entry & startFlagOf(start); }

// Whether the address's entry says that a live block starts exactly there.
constexpr bool startsAt(Entry entry, uintptr_t start) {
  return hasStartFlag(entry, start) && start % kHalf == 0;
}

// The bytes from its start that nothing else can own.
SECHEAP_INLINE size_t reachOf(size_t size, size_t padding) {
  return max(alignUp(size + padding, kHalf), kGranule);
}
SECHEAP_INLINE size_t reachOf(const Block &block) {
  constexpr size_t kLeastPage = 4096;
  return SECHEAP_UNLIKELY(block.ownsPages)
             ? alignUp(block.start + block.size + !(block.note & kEndsItsPages), kLeastPage) -
                   block.start
             : reachOf(block.size, geometry->padding);
}

// Whether an entry's block has the first half of the next granule too.
SECHEAP_INLINE bool reachesNext(Entry entry, size_t padding) {
  return (roomIn(entry) + padding > kGranule) | ((entry & kStartsMidway) != 0);
}

// A note of all ones sends a reader to the line's record, as a far end does.
SECHEAP_INLINE Entry firstEntryOf(uintptr_t start, size_t room, uint32_t note) {
  return room << kRoomShift | startFlagOf(start) | note;
}
constexpr bool mayBeBig(Entry first) {
  return roomIn(first) == kFar || (first & kNoteBits) == kNoteBits;
}

SECHEAP_INLINE Block decodeSmall(uintptr_t start, Entry first) {
  return {start, roomIn(first) - (start & kHalf), static_cast<uint32_t>(first & kNoteBits)};
}

// No two blocks have far entries in one line, and a block that owns pages starts a line of its own.
static_assert(kFar + 1 >= kLineEntries * kGranule);
SECHEAP_INLINE BigRecord &recordAt(const EntryPage &page, uintptr_t address) {
  return page.margin().records[indexOf(address) / kLineEntries];
}

SECHEAP_INLINE void encodeBig(BigRecord &record, const Block &block) {
  record.start.store(uint64_t{block.note} << kAddressBits | block.start);
  record.end.store(uint64_t{block.ownsPages} << 63 | uint64_t{block.note >> 16} << kAddressBits |
                   (block.start + block.size));
}

SECHEAP_INLINE Block decodeBig(const BigRecord &record) {
  constexpr uint64_t kAddresses = uint64_t{1} << kAddressBits;
  const uint64_t start = record.start.load();
  const uint64_t end = record.end.load();
  return {start % kAddresses, (end - start) % kAddresses,
          static_cast<uint32_t>(start / kAddresses | (end / kAddresses & 0x7fff) << 16),
          end >> 63 != 0};
}

// The two functions below touch no entry but the `count`, at least one, that they are given: other
// threads own those beside them. Their pieces overlap, so that few branches depend on the count.
using Eight = Entry __attribute__((vector_size(16), may_alias));
inline constexpr Eight kLaneNumbers = {0, 1, 2, 3, 4, 5, 6, 7};
inline constexpr uint64_t kInEachOfFour = 0x0001000100010001;

SECHEAP_INLINE bool isAnyLive(const Atomic<Entry> *entries, size_t count) {
  if (SECHEAP_LIKELY(count <= 4))
    return ((entries[0].load() | entries[(count - 1) / 2].load() | entries[count / 2].load() |
             entries[count - 1].load()) &
            kLive) != 0;
  uint64_t all =
      loadFrom<uint64_t>(addressOf(entries)) | loadFrom<uint64_t>(addressOf(entries + count - 4));
  if (count > 8) {
    using Two = uint64_t __attribute__((vector_size(16)));
    Two more = {};
#pragma GCC unroll 1
    for (size_t at = 0; at + 8 <= count; at += 8)
      more |= loadFrom<Two>(addressOf(entries + at));
    all |= more[0] | more[1] | loadFrom<uint64_t>(addressOf(entries + count - 8));
  }
  return (all & kLive * kInEachOfFour) != 0;
}

// Each entry is `step` less than the one before, counting from `first`, and none goes below 0. But
// entry 0 is `head`, and never anything else: the owner of the block before may be reading it.
SECHEAP_INLINE void fill(Atomic<Entry> *entries, size_t count, Entry head, Entry first,
                         Entry step) {
  if (SECHEAP_LIKELY(count <= 4)) {
    const auto put = [&](size_t at) { entries[at].store(at == 0 ? head : first - at * step); };
    put(0), put((count - 1) / 2), put(count / 2), put(count - 1);
    return;
  }
  entries[0].store(head);
  entries++, count--, first -= step;
  if (count <= 8) {
    const uint64_t four = first * kInEachOfFour - step * uint64_t{0x0003000200010000};
    storeTo(addressOf(entries), four);
    storeTo(addressOf(entries + count - 4), four - (count - 4) * step * kInEachOfFour);
    return;
  }
  const Eight eight = first - step * kLaneNumbers;
  Eight next = eight;
#pragma GCC unroll 1
  for (size_t at = 0; at + 8 < count; at += 8, next -= static_cast<Entry>(8 * step))
    storeTo(addressOf(entries + at), next);
  storeTo<Eight>(addressOf(entries + count - 8), eight - static_cast<Entry>((count - 8) * step));
}

SECHEAP_INLINE void markRemoved(Atomic<Entry> *entries, size_t count, Entry head) {
  fill(entries, count, head, kWasInside, 0);
}

} // namespace secheap::shadow::index
