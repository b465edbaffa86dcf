// The secret bytes right after each block: eight of them, or as many as the slot has room for.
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

} // namespace secheap::heap
