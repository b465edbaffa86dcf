// The names of LibcFunctions' members, by their index. The tables hold no pointer, so the loader
// has none of their pages to relocate.
#pragma once

#include "os/libc.h"

namespace secheap::os {

inline constexpr size_t kLibcFunctions = sizeof(LibcFunctions) / sizeof(void *);
inline constexpr size_t kFirstHeapFunction = offsetof(LibcFunctions, malloc) / sizeof(void *);

struct NameIndex {
  static constexpr size_t kBuckets = 2 * ceilPowerOfTwo(kLibcFunctions);

  struct Row {
    uint32_t hash;
    uint16_t offset; // Of the name.
    uint8_t size;    // With the terminator.
    bool isOldVersion;
  };
  Row rows[kLibcFunctions];
  uint16_t buckets[kBuckets]; // Open addressing. Each holds an index plus 1, or 0.
};
extern SECHEAP_HIDDEN const NameIndex nameIndex;

SymbolName libcNameAt(size_t index);
inline bool isOldVersionAt(size_t index) { return nameIndex.rows[index].isOldVersion; }

inline uintptr_t libcFunctionAt(size_t index) {
  return loadFrom<uintptr_t>(addressOf(&libc.value) + index * sizeof(void *));
}

inline void setLibcFunctionAt(size_t index, void *function) {
  storeTo(addressOf(&libc.value) + index * sizeof(void *), function);
}

// Where libc's symbol table has each function, in all its versions. Every process looks all of them
// up, so each step is taken for all before the next, and their cache misses overlap.
class LibcSymbols {
public:
  explicit LibcSymbols(const Module &libcModule);

  template <class Visit> SECHEAP_INLINE void forEachVersion(size_t index, Visit visit) const {
    for (size_t at = spans[index].first; at < spans[index].end; at++)
      if (at == spans[index].first || isNamed(at, index))
        visit(module.symbol(at));
  }

  const Module module;

private:
  bool isNamed(size_t symbol, size_t index) const;

  uintptr_t namesEnd;
  struct {
    uint16_t first; // It has the name. Some between it and the end may not.
    uint16_t end;
  } spans[kLibcFunctions];
};

// The function of this name at this address, or at any if that is 0. kLibcFunctions if none.
size_t indexOfLibcFunction(SymbolName name, uintptr_t address);

} // namespace secheap::os
