// The record of one slab or large block: where its slots lie, and what each one holds.
#pragma once

#include "base/atomic.h"
#include "base/bits.h"
#include "map/notes.h"
#include "secheap/inline_abi.h"

namespace secheap::map {

// A slot's state is the only record of whether it is free. For a live block it is the position of
// the block's end, counted from the table's origin. No slot starts below kLeastLive, so one
// comparison tells both that a block is live and that an access stays in it.
//
//   From          To             Who may change it
//   NeverUsed     Drawn(Fresh)   The holder of the arena's lock, or of the server's channel
//   NeverUsed     Unusable       The same, before the slab is in the page map
//   Free          Drawn          The same
//   Drawn(Fresh)  live           Whoever has the draw: a pool's user, or a queue's thread
//   Drawn(Fresh)  Free           The same, to give the draw back
//   live          Claimed        Any thread, by compare and swap: of two frees, one must lose
//   Claimed       live           The thread that claimed it, at the end of a realloc
//   Claimed       Free           The same, once it is wiped, or the quarantine that has it
//   Claimed       AwaitsSweep    The same
//   live          Carved         The holder of the pieces' lock, by compare and swap; and back
//   AwaitsSweep   PointedTo      The holder of the sweeps' lock; and back again
//   AwaitsSweep   Free, Claimed  The same. It is Claimed on its way to the supplier
//
// A slot that is AwaitsSweep or PointedTo is *held*.
using State = int32_t;

inline constexpr State kNeverUsed = 0;
inline constexpr State kDrawnFresh = 1; // In a pool or a queue, never used and still zero.
inline constexpr State kUnusable = 2;   // A spare, or overlaps a guard page or the slab's tail.
inline constexpr State kFree = 3;
inline constexpr State kDrawn = 4;   // In a pool or a queue.
inline constexpr State kClaimed = 5; // Being freed or resized, or in quarantine.
inline constexpr State kAwaitsSweep = 6;
inline constexpr State kPointedTo = 7; // The same, and a sweep has found a pointer into it.
inline constexpr State kCarved = 8;    // A live block with pieces: see pieces.h.
inline constexpr State kLeastLive = 16;
// Of all that is not the heap's: as an unsigned number, no access goes beyond it.
inline constexpr State kForeign = -1;

constexpr bool isLive(State state) { return state >= kLeastLive; }
constexpr bool wasFreed(State state) { return state >= kFree && state < kCarved; }
constexpr bool awaitsSweep(State state) { return state == kAwaitsSweep || state == kPointedTo; }

// A multiplication by this stands in for the division by a slot's size.
constexpr uint32_t magicFor(size_t slotSize) {
  return ((uint64_t{1} << abi::v2::kMagicShift) + slotSize - 1) / slotSize;
}

// Whether that gives the exact quotient, and tells a slot's start, all through a slab.
constexpr bool dividesExactly(size_t slotSize, size_t slabBytes) {
  const uint64_t magic = magicFor(slotSize);
  return (slabBytes / slotSize + 3) * (magic * slotSize - (uint64_t{1} << abi::v2::kMagicShift)) <
         magic;
}

// A large block is slot 0 of its table. A slab's origin lies one slot before its start, so its
// slots count from 1, and their states follow this header. Tables are never unmapped, and one is
// reused only for the same size class.
struct alignas(64) SlotTable {
  // Every free writes to this cache line, so the lookup reads nothing in it.
  Atomic<uint32_t> frees; // Only a hint: threads may lose each other's counts.
  Atomic<uint32_t> dueAt; // The count at which the table's owner wants to hear of it.
  uint32_t classSize;     // A slab's slot size; 0 for a large block.
  uint32_t slotCount;     // In a slab, a multiple of kScanWidth.
  uint32_t bucket;        // Where a block goes that outgrows its slot. The heap gives the meaning.
  // From this header to the arrays of notes; 0 where there is none.
  uint32_t marksOffset;
  uint32_t originsOffset;
  uint32_t wipedBytes; // This many at the start of each slot are zero while it is free.
  bool isInaccessible; // Its blocks have no bytes, and its slots cannot be touched.
  bool hasLeads;       // Its blocks may have a canary in front. Large ones always may.
  bool holdsObjects;   // It is not the heap's: see objects.h.

  alignas(64) Atomic<uintptr_t> origin; // The address of position 0.
  Atomic<uintptr_t> first;              // The start of slot 0.
  Atomic<size_t> slotSize;
  Atomic<uint32_t> stackBytes; // The chunk's size if any granule of it may be a stack's; else 0.
  uint32_t unused[8];
  Atomic<State> stateZero;

  bool isSlab() const { return classSize != 0; }

  // These four count a slab's slots from 0.
  uintptr_t startOf(size_t index) const { return first.load() + (index + 1) * classSize; }

  // Making a state live releases the block's canary and notes. Making it free releases its bytes.
  Atomic<State> *states() { return pointerTo<Atomic<State>>(addressOf(&stateZero)) + isSlab(); }

  // Null where there are none.
  Atomic<uint8_t> *marks() { return notes<Atomic<uint8_t>>(marksOffset); }
  Origin *origins() { return notes<Origin>(originsOffset); }

  template <class Note> Note *notes(uint32_t offset) {
    return offset == 0 ? nullptr : pointerTo<Note>(addressOf(this) + offset);
  }
};

constexpr int64_t fromStateZero(size_t offset) {
  return static_cast<int64_t>(offset - offsetof(SlotTable, stateZero));
}
static_assert(fromStateZero(offsetof(SlotTable, origin)) == abi::v2::kOriginAt &&
              fromStateZero(offsetof(SlotTable, first)) == abi::v2::kFirstAt &&
              fromStateZero(offsetof(SlotTable, slotSize)) == abi::v2::kSlotSizeAt &&
              fromStateZero(sizeof(SlotTable)) == sizeof(State));

} // namespace secheap::map
