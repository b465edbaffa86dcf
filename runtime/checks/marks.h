// Shows how far libc wrote into a buffer that was filled with kMark. That is exact for data that
// ends in a terminator.
#pragma once

#include "base/bits.h"

namespace secheap::checks {

// No UTF-8 text holds this byte, and no wide character or pointer is made of it alone.
inline constexpr unsigned char kMark = 0xfd;

inline size_t writtenBytes(const void *start, size_t bytes) {
  constexpr uint64_t kMarks = kMark * uint64_t{0x0101010101010101};
  while (bytes >= sizeof kMarks &&
         loadFrom<uint64_t>(addressOf(start) + bytes - sizeof kMarks) == kMarks)
    bytes -= sizeof kMarks;
  while (bytes != 0 && static_cast<const unsigned char *>(start)[bytes - 1] == kMark)
    bytes--;
  return bytes;
}

inline size_t writtenElements(const void *start, size_t bytes, size_t elementBytes) {
  return (writtenBytes(start, bytes) + elementBytes - 1) / elementBytes;
}

} // namespace secheap::checks
