// The names of LibcFunctions' members, by their index. The tables hold no pointer, so the loader
// has none of their pages to relocate.
#pragma once

#include "os/libc.h"

namespace secheap::os {

inline constexpr size_t kLibcFunctions = sizeof(LibcFunctions) / sizeof(void *);
inline constexpr size_t kFirstHeapFunction = offsetof(LibcFunctions, malloc) / sizeof(void *);

SymbolName libcNameAt(size_t index);
bool isOldVersionAt(size_t index);

inline uintptr_t libcFunctionAt(size_t index) {
  return loadFrom<uintptr_t>(addressOf(&libc.value) + index * sizeof(void *));
}

// The function of this name at this address, or at any if that is 0. kLibcFunctions if none.
size_t indexOfLibcFunction(SymbolName name, uintptr_t address);

} // namespace secheap::os
