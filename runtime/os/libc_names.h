// The names of LibcFunctions' members, by their index. The tables hold no pointer, so the loader
// has none of their pages to relocate.
#pragma once

#include "os/libc.h"

namespace secheap::os {

inline constexpr size_t kLibcFunctions = sizeof(LibcFunctions) / sizeof(void *);
inline constexpr size_t kFirstHeapFunction = offsetof(LibcFunctions, malloc) / sizeof(void *);

struct NameIndex {
  static constexpr size_t kBuckets = 2 * ceilPowerOfTwo(kLibcFunctions);
  static constexpr size_t kFilterBits = size_t{1} << 15;

  struct Row {
    uint32_t hash;
    uint16_t offset; // Of the name.
    uint8_t size;    // With the terminator.
    bool isOldVersion : 1;
    bool isLastOfHash : 1;
  };
  Row rows[kLibcFunctions];
  uint16_t buckets[kBuckets]; // Open addressing. Each holds an index plus 1, or 0.

  uint64_t filter[kFilterBits / 64]; // A bit for each hash. Few other names find theirs set.

  static constexpr size_t filterBitOf(uint32_t hash) { return hash / 2 * 0x9e3779b1 >> 17; }
  bool mayHold(uint32_t hash) const {
    return filter[filterBitOf(hash) / 64] >> filterBitOf(hash) % 64 & 1;
  }

  // A module's table does not keep the lowest bit of a hash.
  static constexpr size_t bucketOf(uint32_t hash) { return hash / 2 % kBuckets; }

  // Visits each index whose name has this hash, but for that bit.
  template <class Visit> SECHEAP_INLINE void forEachWithHash(uint32_t hash, Visit visit) const {
    for (size_t bucket = bucketOf(hash); buckets[bucket] != 0; bucket = (bucket + 1) % kBuckets)
      if (const size_t index = buckets[bucket] - 1; (rows[index].hash | 1) == (hash | 1)) {
        visit(index);
        if (rows[index].isLastOfHash)
          return;
      }
  }
};
extern SECHEAP_HIDDEN const NameIndex nameIndex;

SymbolName libcNameAt(size_t index);
inline bool isOldVersionAt(size_t index) { return nameIndex.rows[index].isOldVersion; }

inline uintptr_t libcFunctionAt(size_t index) {
  return loadFrom<uintptr_t>(addressOf(&libc.value) + index * sizeof(void *));
}

// Visits each symbol of `module` with each index whose name has the same hash. One pass over the
// module's table takes a fraction of the time of a lookup for each name.
template <class Visit> void forEachCandidate(const Module &module, Visit visit) {
  // Whether a symbol is ours cannot be predicted, so a batch is sifted without a branch.
  constexpr size_t kBatch = 64;
  const Elf64_Sym *symbols[kBatch];
  uint32_t hashes[kBatch];
  size_t count = 0;
  auto visitBatch = [&] {
    for (size_t at = 0; at < count; at++)
      if (symbols[at]->st_shndx != SHN_UNDEF)
        nameIndex.forEachWithHash(hashes[at], [&](size_t index) { visit(*symbols[at], index); });
    count = 0;
  };
  module.forEachHashed([&](const Elf64_Sym &symbol, uint32_t hash) {
    __builtin_prefetch(module.nameOf(symbol));
    symbols[count] = &symbol;
    hashes[count] = hash;
    count += nameIndex.mayHold(hash);
    if (count == kBatch)
      visitBatch();
  });
  visitBatch();
}

// Whether `name` is that of the function at `index`. Its string table ends at `limit`.
bool isLibcName(size_t index, const char *name, uintptr_t limit);

// The function of this name at this address, or at any if that is 0. kLibcFunctions if none.
size_t indexOfLibcFunction(SymbolName name, uintptr_t address);

} // namespace secheap::os
