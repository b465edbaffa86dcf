// Which block does an address belong to, and how many bytes did the program ask for?
#pragma once

#include "map/page_map.h"
#include "os/sealed.h"

namespace secheap::map {

// A slot, as it was when it was looked up.
struct Slot {
  SlotTable *table; // Null outside the heap.
  Atomic<State> *record;
  State state;
  uintptr_t start;
  size_t slotSize;
  size_t blockSize; // If live.

  bool live() const { return isLive(state); }
  bool holdsBlock() const { return live() || state == kCarved; }
  size_t index() const { return record - table->states(); }
};

SECHEAP_INLINE Slot slotOf(SlotTable &table, Atomic<State> &record, State state, uintptr_t start) {
  return {
      &table, &record, state, start, table.slotSize.load(), table.origin.load() + state - start};
}

SECHEAP_INLINE Slot slotIn(SlotTable &table, size_t index) {
  Atomic<State> &record = table.states()[index];
  return slotOf(table, record, record.acquire(), table.startOf(index));
}

SECHEAP_INLINE Slot slotAround(uintptr_t address) {
  const Probe probe(address);
  if (!probe.isInHeap())
    return {};
  SlotTable &table = *probe.table;
  return slotOf(table, *probe.record, probe.state,
                table.first.load() + probe.rawIndex() * table.slotSize.load());
}

inline constexpr size_t kUnbounded = SIZE_MAX;

// The bytes that may be accessed from the address on: kUnbounded where nothing is known, and 0 in
// no live block. It errs only towards 0, so a caller that is refused asks describe() before it
// reports.
SECHEAP_INLINE size_t roomOf(const Probe &probe) {
  const uint64_t foreign = static_cast<int64_t>(probe.state) >> 63;
  return SECHEAP_LIKELY(probe.holds(0)) ? (probe.end() - probe.position) | foreign : 0;
}
// These two spare stacks and globals the rest of the lookup, unless instrumented code has told of
// any.
SECHEAP_INLINE size_t roomAt(uintptr_t address) {
  const uintptr_t leaf = leafAt(address);
  return leaf == 0 ? kUnbounded : roomOf(Probe(address, leaf));
}
SECHEAP_INLINE bool hasRoom(uintptr_t address, size_t bytes) {
  const uintptr_t leaf = leafAt(address);
  return leaf == 0 || SECHEAP_LIKELY(Probe(address, leaf).holds(bytes));
}

// All that is known of an address.
struct Place {
  enum Kind : uint8_t {
    Foreign, // Not in the heap.
    Unused,  // In the heap, where no block has been.
    Freed,   // In the slot of a freed block.
    Live,    // In the slot of a live block, though perhaps after its end.
  };

  Kind kind = Foreign;
  uintptr_t start = 0; // Of the slot; 0 if that is no longer known.
  size_t size = 0;     // Of the live block. If unused, the bytes that may yet be someone else's.
  size_t offset = 0;   // Of the address from `start`.

  bool inBlock() const { return kind == Live && offset <= size; }
  size_t room() const {
    if (kind == Foreign)
      return kUnbounded;
    if (kind == Unused)
      return size;
    return inBlock() ? size - offset : 0;
  }
};

// The slow, exact lookup: it minds the whole address, and a slab that is reused meanwhile.
// Stack and global objects are foreign to it. In a carved block the first tells of the piece.
Place describe(uintptr_t address);
Place describeBlock(uintptr_t address);

// A record of the blocks that another allocator has placed, for addresses that the page map does
// not know. All null unless there is one.
struct OtherIndex {
  Place (*describe)(uintptr_t address);
  size_t (*roomAt)(uintptr_t address) SECHEAP_KEEPS_REGISTERS;
  // Before a report: false if the index may have missed a call.
  bool (*isTrustedAbout)(uintptr_t address);
};
extern SECHEAP_HIDDEN os::Sealed<OtherIndex> otherIndex;

} // namespace secheap::map
