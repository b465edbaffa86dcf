// From any address to the slot table of its chunk, in two loads and with no lock.
#pragma once

#include "map/slot_table.h"

namespace secheap::map {

inline constexpr unsigned kChunkShift = 16;
inline constexpr size_t kChunkSize = size_t{1} << kChunkShift;
inline constexpr unsigned kLeafShift = 32;
inline constexpr unsigned kAddressBits = 48; // Linux maps nothing higher unless asked to.
inline constexpr size_t kLeafEntries = size_t{1} << (kLeafShift - kChunkShift);
inline constexpr size_t kRootEntries = size_t{1} << (kAddressBits - kLeafShift);

// Storing an entry releases its table's header. Null: the chunk is not ours.
using Entry = Atomic<SlotTable *>;

// Leaves are added and never removed.
extern SECHEAP_HIDDEN Atomic<Entry *> root[kRootEntries];

// Ignores the bits above kAddressBits, so tagged and wild pointers are safe to look up.
SECHEAP_INLINE const Entry *leafAt(uintptr_t address) {
  return root[(address >> kLeafShift) % kRootEntries].acquire();
}
SECHEAP_INLINE SlotTable *tableIn(const Entry *leaf, uintptr_t address) {
  return leaf[(address >> kChunkShift) % kLeafEntries].acquire();
}
SECHEAP_INLINE SlotTable *tableAt(uintptr_t address) {
  const Entry *leaf = leafAt(address);
  return leaf ? tableIn(leaf, address) : nullptr;
}

// Adds the leaves that a range needs. False if there is no memory for them.
bool cover(uintptr_t address, size_t bytes);

// Points a covered range of whole chunks at `table`, which may be null.
void assign(uintptr_t address, size_t bytes, SlotTable *table);

// For chunks that are ours but hold no slot: those never used, and those whose blocks were freed.
SlotTable *unusedChunks();
SlotTable *freedChunks();

} // namespace secheap::map
