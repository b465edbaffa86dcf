// Blocks that the program has *carved* into pieces, as a pool does.
//
// The state of such a block is kCarved, which fails every quick check. Its size and its pieces are
// in a record of their own, which only the slow lookup reads.
#pragma once

#include "map/lookup.h"

namespace secheap::map {

enum class Part : uint8_t {
  Open,  // Usable, and one with any open neighbour. A block starts so.
  Piece, // Usable, and a block of its own.
  Gap,
  Freed,
};

// Does nothing unless the range lies in one live block, or if there is no memory for the record.
void carve(uintptr_t start, size_t bytes, Part part);

// For a slot whose state was kCarved. The first gives it its size, and the second its live state
// too, and forgets its pieces.
Slot withSize(Slot slot);
Slot join(const Slot &slot);

// What describe() says of an address in such a slot.
Place describePiece(const Slot &slot, uintptr_t address);

// It comes before every other lock of this layer.
void visitPieceLock(os::LockVisitor visit);

} // namespace secheap::map
