// The record of one slab or large block: where its slots lie, and what each one holds.
#pragma once

#include "base/atomic.h"
#include "base/bits.h"
#include "map/notes.h"

namespace secheap::map {

// Positive: the slot holds a live block, and this many bytes of the slot lie after it.
using State = int16_t;

inline constexpr State kMostSlack = INT16_MAX;
inline constexpr State kNeverUsed = 0;
inline constexpr State kFree = -1;
inline constexpr State kDrawn = -2;      // In a pool or a queue, waiting to be handed out.
inline constexpr State kDrawnFresh = -3; // The same, never used and still zero.
inline constexpr State kUnusable = -4;   // A spare, or overlaps a guard page or the slab's tail.
inline constexpr State kHeld = -5;       // Being freed or resized, or in quarantine.
inline constexpr State kAwaitsSweep = -6;
inline constexpr State kPointedTo = -7; // The same, and a sweep has found a pointer into it.
inline constexpr State kSwept = -8;     // A large block that a sweep is about to release.
inline constexpr State kLeastState = kSwept;

constexpr bool isLive(State state) { return state > 0; }
constexpr bool wasFreed(State state) { return state == kFree || state == kDrawn || state <= kHeld; }
constexpr bool awaitsSweep(State state) { return state == kAwaitsSweep || state == kPointedTo; }

// With this shift the division is exact while offset * slotSize < 2^44.
inline constexpr unsigned kReciprocalShift = 44;

constexpr uint64_t reciprocalOf(size_t slotSize) {
  return ((uint64_t{1} << kReciprocalShift) + slotSize - 1) / slotSize;
}

// The states follow this header. A table is never unmapped, and is reused only with the same mask
// and reciprocal, so a lookup that races with its reuse reads a wrong state but never outside it.
struct alignas(16) SlotTable {
  Atomic<uintptr_t> base;
  uint64_t mask;       // The slab's size less 1; 0 for a large block, which is a single slot.
  uint64_t reciprocal; // Of slotSize; 0 for a large block.
  Atomic<size_t> slotSize;
  // Frees left until the slab's owner should look at it. Only a hint: updates may get lost.
  Atomic<int64_t> countdown;
  // From this header to the arrays of notes; 0 where there is none.
  uint32_t marksOffset;
  uint32_t originsOffset;

  bool isSlab() const { return mask != 0; }

  // Making a state live releases the block's canary; making it free releases the block's bytes.
  SECHEAP_INLINE Atomic<State> *states() { return reinterpret_cast<Atomic<State> *>(this + 1); }

  // Null where there are none. Making a state live releases its slot's notes.
  Atomic<uint8_t> *marks() { return notes<Atomic<uint8_t>>(marksOffset); }
  Origin *origins() { return notes<Origin>(originsOffset); }

  template <class Note> Note *notes(uint32_t offset) {
    return offset == 0 ? nullptr : pointerTo<Note>(addressOf(this) + offset);
  }

  SECHEAP_INLINE size_t indexOf(size_t offset) const {
    return (offset & mask) * reciprocal >> kReciprocalShift;
  }
};

// The table of a large block, or of chunks that hold nothing.
struct SingleSlotTable {
  SlotTable header;
  Atomic<State> state;
  Atomic<uint8_t> marks = {};
  Origin origin = {};
};

} // namespace secheap::map
