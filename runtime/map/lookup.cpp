#include "map/lookup.h"

#include "map/debugger.h"
#include "map/other_index.h"
#include "map/pieces.h"

namespace secheap::map {
namespace {

Place placeIn(Slot slot, uintptr_t address, bool seesPieces) {
  if (address < slot.start) // In the first page of a large block.
    return {Place::Unused};
  if (slot.state == kCarved && (seesPieces || !(slot = withSize(slot)).holdsBlock()))
    return describePiece(slot, address);
  if (slot.holdsBlock())
    return {Place::Live, slot.start, slot.blockSize, address - slot.start};
  return {wasFreed(slot.state) ? Place::Freed : Place::Unused, slot.start, 0, address - slot.start};
}

Place describe(uintptr_t address, bool seesPieces) {
#if defined(__aarch64__)
  address &= UINT64_MAX >> 8; // The processor ignores the top byte.
#endif
  if (address >> kMappedBits != 0)
    return {};
  // The heap may be halted in the middle of a change, by a signal that led here: never wait for it.
  constexpr int kAttempts = 4;
  for (int attempt = 0; attempt < kAttempts; attempt++) {
    const Slot slot = slotAround(address);
    if (!slot.table)
      return otherIndex->describe ? otherIndex->describe(address) : Place{};
    if (slot.table == unusedChunks() || slot.table == freedChunks())
      return {slot.table == freedChunks() ? Place::Freed : Place::Unused};
    const size_t offset = address - slot.start;
    if (tableAt(address) != slot.table || slot.start != slot.table->startOf(slot.index()) ||
        (slot.table->isSlab() && offset >= slot.slotSize))
      continue;
    return placeIn(slot, address, seesPieces);
  }
  return {Place::Freed}; // Only chunks without a live block change hands.
}

} // namespace

SECHEAP_SEALED os::Sealed<OtherIndex> otherIndex = {};
SECHEAP_SHOW_DEBUGGER(5, "_ZN7secheap3map10otherIndexE");
SECHEAP_SEALED os::Sealed<Atomic<other::Span *> *> other::leaves = {};

Place describe(uintptr_t address) { return describe(address, true); }

Place describeBlock(uintptr_t address) { return describe(address, false); }

} // namespace secheap::map
