// The secret bytes right after each block: eight of them, or as many as the slot has room for. Some
// blocks have a *lead* of such bytes in front too.
//
// They are a keyed hash of their address, so one that leaks fits nowhere else. The first is at
// least 0x80, which no ASCII text and no terminator matches.
#pragma once

#include "heap/settings.h"

namespace secheap::heap {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);

// A single product would be nearly linear in the address, and a few neighbours would give its key
// away. The second hides the first, and neither can be undone, since each drops half of its bits.
SECHEAP_INLINE uint64_t canaryFor(uintptr_t address) {
  const Keys &keys = *settings->keys;
  uint64_t word = address ^ keys.canaryMask;
  for (const uint64_t factor : keys.canaryFactors) {
    const __uint128_t product = static_cast<__uint128_t>(word) * factor;
    word = static_cast<uint64_t>(product ^ product >> 64);
  }
  return word | 0x80;
}

// One word of the slot always covers the canary, so no access needs a loop or a branch. In a
// nearly full slot the low bytes of that word are the last of the block.
class Canary {
public:
  SECHEAP_INLINE Canary(uintptr_t block, size_t size, size_t slotSize) {
    const size_t offset = min(size, slotSize - sizeof word);
    address = block + offset;
    blockBits = (size - offset) * 8;
    word = canaryFor(block + size);
  }

  // For a new block, whose last bytes may become zero.
  SECHEAP_INLINE void write() const { storeTo(address, word << blockBits); }

  SECHEAP_INLINE bool intact() const {
    return (loadFrom<uint64_t>(address) ^ word << blockBits) >> blockBits == 0;
  }

  // The bytes from the block's end to the last one that has changed. It must not be intact.
  size_t damagedBytes() const {
    const uint64_t changed = (loadFrom<uint64_t>(address) ^ word << blockBits) >> blockBits;
    return sizeof word - __builtin_clzll(changed | 1) / 8;
  }

  // For a block that has been freed, so that no later one shows it.
  SECHEAP_INLINE void wipe() const { storeTo(address, uint64_t{0}); }

  // For a block in use.
  void writeAfterData() const { replace(word); }
  void erase() const { replace(0); }

private:
  void replace(uint64_t with) const {
    const uint64_t data = loadFrom<uint64_t>(address) & ((uint64_t{1} << blockBits) - 1);
    storeTo(address, data | with << blockBits);
  }

  uintptr_t address;
  size_t blockBits;
  uint64_t word;
};

// Under Demands::leadsSmall, a slot ends with room for a whole canary and the next block's lead.
inline constexpr size_t kLeadRoom = 16;

// The bytes of a slot that are no other block's.
inline size_t ownBytesOf(size_t slotSize) {
  return slotSize - (settings->demands.leadsSmall ? kLeadRoom : 0);
}

class Lead {
public:
  // For the block that starts there. It may be empty.
  SECHEAP_INLINE Lead(map::SlotTable &table, uintptr_t start)
      : block(start), isUsual(table.hasLeads && table.isSlab() && start % os::pageSize() != 0) {
    if (SECHEAP_LIKELY(isUsual))
      bytes = sizeof(uint64_t);
    else if (table.hasLeads)
      bytes = unusualBytes(table, start);
  }

  uintptr_t start() const { return block - bytes; }

  SECHEAP_INLINE void write() const {
    forEachWord([](uintptr_t at) { storeTo(at, wordAt(at)); });
  }
  SECHEAP_INLINE void wipe() const {
    forEachWord([](uintptr_t at) { storeTo(at, uint64_t{0}); });
  }
  SECHEAP_INLINE bool intact() const {
    uint64_t changed = 0;
    forEachWord([&](uintptr_t at) { changed |= loadFrom<uint64_t>(at) ^ wordAt(at); });
    return changed == 0;
  }

  // The bytes from the first one that has changed to the block's start.
  size_t damagedBytes() const {
    for (uintptr_t at = start(); at < block; at += sizeof(uint64_t))
      if (const uint64_t changed = loadFrom<uint64_t>(at) ^ wordAt(at))
        return block - at - __builtin_ctzll(changed) / 8;
    return 0;
  }

private:
  static size_t unusualBytes(map::SlotTable &table, uintptr_t block);

  // Here the last byte is the one that must match no text.
  static uint64_t wordAt(uintptr_t address) { return __builtin_bswap64(canaryFor(address)); }

  template <class Visit> SECHEAP_INLINE void forEachWord(Visit visit) const {
    if (SECHEAP_LIKELY(isUsual))
      return visit(block - sizeof(uint64_t));
#pragma GCC unroll 1
    for (uintptr_t at = start(); at < block; at += sizeof(uint64_t))
      visit(at);
  }

  uintptr_t block;
  size_t bytes = 0;
  bool isUsual; // One word, which is worth a path without a loop.
};

} // namespace secheap::heap
