#include "map/lookup.h"

namespace secheap::map {

SECHEAP_SEALED os::Sealed<OtherIndex> otherIndex = {};

Place describe(uintptr_t address) {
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
    if (address < slot.start) // In the first page of a large block.
      return {Place::Unused};
    if (slot.live())
      return {Place::Live, slot.start, slot.blockSize, offset};
    return {wasFreed(slot.state) ? Place::Freed : Place::Unused, slot.start, 0, offset};
  }
  return {Place::Freed}; // Only chunks without a live block change hands.
}

} // namespace secheap::map
