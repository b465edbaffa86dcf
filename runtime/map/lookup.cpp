#include "map/lookup.h"

#include "map/shadow/index.h"

namespace secheap::map {

Place describe(uintptr_t address) {
#if defined(__aarch64__)
  address &= UINT64_MAX >> 8; // The processor ignores the top byte.
#endif
  if (address >> kAddressBits != 0)
    return {};
  // The heap may be halted in the middle of a change, by a signal that led here: never wait for it.
  constexpr int kAttempts = 4;
  for (int attempt = 0; attempt < kAttempts; attempt++) {
    SlotTable *table = tableAt(address);
    if (!table)
      return shadow::describe(address);
    if (table == unusedChunks() || table == freedChunks())
      return {table == freedChunks() ? Place::Freed : Place::Unused};
    const Slot slot = slotAt(table, address);
    const uintptr_t start = address - slot.offset;
    if (tableAt(address) != table || table->base.load() + slot.index * slot.slotSize != start)
      continue;
    if (slot.live())
      return {Place::Live, start, slot.blockSize(), slot.offset};
    return {wasFreed(slot.state) ? Place::Freed : Place::Unused, start, 0, slot.offset};
  }
  return {Place::Freed}; // Only chunks without a live block change hands.
}

} // namespace secheap::map
