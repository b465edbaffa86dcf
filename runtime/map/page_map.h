// From any address to the state of its slot, in three loads, with no lock and no branch. The pass
// emits the same steps: see secheap/inline_abi.h.
#pragma once

#include "map/slot_table.h"
#include "os/lock.h"
#include "os/memory.h"

namespace secheap::map {

using abi::v2::kChunkShift;
using abi::v2::kLeafRows;
using abi::v2::kLeafShift;
using abi::v2::kMagicShift;

inline constexpr size_t kChunkSize = size_t{1} << kChunkShift;
inline constexpr unsigned kAddressBits = 48; // On either architecture. Tags lie above.
#if defined(__x86_64__)
inline constexpr unsigned kMappedBits = abi::v2::addressBits(true);
#else
inline constexpr unsigned kMappedBits = abi::v2::addressBits(false);
#endif
inline constexpr size_t kRootEntries = size_t{1} << (kMappedBits - kLeafShift);

// No position or state goes beyond this, so that neither wraps. In a block that is larger, the rows
// far from its end understate the room.
inline constexpr size_t kMostPosition = size_t{1} << 30;

// What is known of one chunk. All zeroes: it is not the heap's.
//
// A row changes only while its chunk holds no live block. A lookup of a stale pointer may then mix
// its two words, and read a state beyond the table: see lookupReach in metadata.h.
struct Row {
  Atomic<uint64_t> scale; // The low half of the origin, and above it the magic number.
  Atomic<int64_t> table;  // In states, from the foreign table. Storing it releases the header.
};

// Once sealed it is read-only, but for the moment in which a leaf is added.
struct alignas(os::kMaxPageSize) PageMap {
  Row emptyLeaf[kLeafRows];
  SlotTable unused;
  SlotTable freed;
  SlotTable foreign;
  Atomic<uintptr_t> root[kRootEntries]; // From the map to each leaf. None is ever removed.
};
static_assert(sizeof(Row) == abi::v2::kRowBytes && offsetof(PageMap, root) == abi::v2::kRootAt);

extern SECHEAP_HIDDEN PageMap pageMap;

// Whether rowAt() minds every bit of the address.
SECHEAP_INLINE bool isInReach(uintptr_t address) { return address >> kLeafShift < kRootEntries; }

// Ignores the bits above kMappedBits, so tagged and wild pointers are safe to look up.
SECHEAP_INLINE uintptr_t leafAt(uintptr_t address) {
  return pageMap.root[(address >> kLeafShift) % kRootEntries].acquire();
}
SECHEAP_INLINE Row &rowAt(uintptr_t address, uintptr_t leaf) {
  return pointerTo<Row>(addressOf(&pageMap) + leaf)[(address >> kChunkShift) % kLeafRows];
}
SECHEAP_INLINE Row &rowAt(uintptr_t address) { return rowAt(address, leafAt(address)); }

SECHEAP_INLINE SlotTable &tableOf(int64_t fromForeign) {
  return *pointerTo<SlotTable>(addressOf(&pageMap.foreign) + fromForeign * sizeof(State));
}

// One lookup. The compiler drops whatever its caller does not use.
struct Probe {
  SlotTable *table;
  Atomic<State> *record; // Where the state lies.
  State state;
  uint64_t position; // Of the address, from the table's origin.
  uint64_t magic;    // 0 where the chunk has one state.
  uint64_t product;

  SECHEAP_INLINE explicit Probe(uintptr_t address) : Probe(address, leafAt(address)) {}
  SECHEAP_INLINE Probe(uintptr_t address, uintptr_t leaf) {
    const Row &row = rowAt(address, leaf);
    const int64_t fromForeign = row.table.acquire();
    const uint64_t scale = row.scale.load();
    position = static_cast<uint32_t>(address - scale);
    magic = scale >> 32;
    product = position * magic;
    table = &tableOf(fromForeign);
    record = pointerTo<Atomic<State>>(addressOf(&pageMap.foreign.stateZero)) +
             (fromForeign + static_cast<int64_t>(rawIndex()));
    state = record->acquire();
  }

  SECHEAP_INLINE size_t rawIndex() const { return product >> kMagicShift; }
  SECHEAP_INLINE bool isForeign() const { return table == &pageMap.foreign; }

  SECHEAP_INLINE bool isInHeap() const { return !isForeign() && !table->holdsObjects; }

  // Whether a slot of a slab, or a granule, starts at the address: the division left no remainder.
  SECHEAP_INLINE bool startsSmallSlot() const {
    return product % (uint64_t{1} << kMagicShift) < magic;
  }

  // Whether that many bytes lie in one live block, or outside the heap. It errs only towards false.
  SECHEAP_INLINE bool holds(size_t bytes) const {
    uint64_t reach = 0;
    return !__builtin_add_overflow(position, bytes, &reach) && reach <= end();
  }
  SECHEAP_INLINE uint64_t end() const { return static_cast<int64_t>(state); }
};

// Null outside the heap.
SECHEAP_INLINE SlotTable *tableAt(uintptr_t address) {
  const Probe probe(address);
  return probe.isInHeap() ? probe.table : nullptr;
}

// Until this has run, every quick check fails and asks the slow way. It calls nothing.
void start();

// Ends start-up. False if the kernel refuses.
bool seal();
bool isSealed();

// It comes just before that of the metadata.
void visitRootLock(os::LockVisitor visit);
bool isRootLocked();

// Adds the leaves that a range needs. False if there is no memory for them.
bool cover(uintptr_t address, size_t bytes);

// Points a covered range of whole chunks at `table`, which may be null. It is needed again whenever
// the table's origin changes.
void assign(uintptr_t address, size_t bytes, SlotTable *table);

// For chunks that are ours but hold no slot: those never used, and those whose blocks were freed.
inline SlotTable *unusedChunks() { return &pageMap.unused; }
inline SlotTable *freedChunks() { return &pageMap.freed; }

} // namespace secheap::map
