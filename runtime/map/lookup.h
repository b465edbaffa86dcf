// Which block does an address belong to, and how many bytes did the program ask for?
#pragma once

#include "map/page_map.h"

namespace secheap::map {

// The slot around an address, as it was when it was looked up.
struct Slot {
  SlotTable *table;
  size_t index;
  size_t offset; // Of the address in the slot.
  size_t slotSize;
  State state;

  bool live() const { return isLive(state); }
  size_t blockSize() const { return slotSize - state; } // If live.
};

SECHEAP_INLINE Slot slotAt(SlotTable *table, uintptr_t address) {
  const size_t inSlab = address - table->base.load();
  const size_t index = table->indexOf(inSlab);
  const size_t slotSize = table->slotSize.load();
  return {table, index, inSlab - index * slotSize, slotSize, table->states()[index].acquire()};
}

inline constexpr size_t kUnbounded = SIZE_MAX;

SECHEAP_INLINE size_t roomIn(SlotTable *table, uintptr_t address) {
  const Slot slot = slotAt(table, address);
  if (SECHEAP_UNLIKELY(!slot.live() || slot.offset > slot.blockSize()))
    return 0;
  return slot.blockSize() - slot.offset;
}

// The bytes that may be accessed from `address` on: kUnbounded outside the heap, and 0 in no live
// block. It errs only towards 0, so a caller that is refused asks describe() before it reports.
SECHEAP_INLINE size_t roomAt(uintptr_t address) {
  SlotTable *table = tableAt(address);
  return table ? roomIn(table, address) : kUnbounded;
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

// The slow, careful lookup: it minds the whole address, and a slab that is reused meanwhile.
Place describe(uintptr_t address);

} // namespace secheap::map
