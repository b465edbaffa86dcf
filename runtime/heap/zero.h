// Zeroes memory that has been handed out before, for calloc.
#pragma once

#include "base/bits.h"
#include "os/libc.h"

namespace secheap::heap {

// `bytes` is a multiple of 64.
inline bool isZero(uintptr_t address, size_t bytes) {
  constexpr size_t kLine = 64;
  for (size_t line = 0; line < bytes; line += kLine) {
    uint64_t bits = 0;
    for (size_t word = 0; word < kLine; word += sizeof bits)
      bits |= loadFrom<uint64_t>(address + line + word);
    if (bits != 0)
      return false;
  }
  return true;
}

// Writes no whole page that is zero already. Reading one that the last owner never touched, or
// that went back to the kernel, takes no memory.
inline void zeroSparingly(uintptr_t address, size_t size) {
  const size_t page = os::pageSize();
  const uintptr_t end = address + size;
  uintptr_t dirtyFrom = address;
  // In a smaller block, the extra page faults would outweigh the little there is to save.
  if (size >= 4 * page) {
    for (uintptr_t at = alignUp(address, page); at + page <= end; at += page) {
      if (!isZero(at, page))
        continue;
      os::libc->memset(pointerTo(dirtyFrom), 0, at - dirtyFrom);
      dirtyFrom = at + page;
    }
  }
  os::libc->memset(pointerTo(dirtyFrom), 0, end - dirtyFrom);
}

} // namespace secheap::heap
