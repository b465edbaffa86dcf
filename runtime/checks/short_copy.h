// The rules for memcpy, memmove and memset. Most calls are for a few bytes, and finishing those
// here costs less than the jump to libc.
#pragma once

#include "checks/text.h"

namespace secheap::checks {

inline constexpr size_t kMostShort = 64;

using Sixteen = uint64_t __attribute__((vector_size(16)));

// The first and the last piece, which cover all of up to two. Both are read before either is
// written.
template <class Piece, class Source>
SECHEAP_INLINE void moveEnds(uintptr_t to, Source source, size_t bytes) {
  const auto first = source.template at<Piece>(0);
  const auto last = source.template at<Piece>(bytes - sizeof(Piece));
  storeTo(to, first);
  storeTo(to + bytes - sizeof(Piece), last);
}

template <class Source> SECHEAP_INLINE void moveShort(uintptr_t to, Source source, size_t bytes) {
  if (bytes >= 16) {
    if (bytes <= 32)
      return moveEnds<Sixteen>(to, source, bytes);
    const auto second = source.template at<Sixteen>(16);
    const auto third = source.template at<Sixteen>(bytes - 32);
    moveEnds<Sixteen>(to, source, bytes);
    storeTo(to + 16, second);
    storeTo(to + bytes - 32, third);
  } else if (bytes >= 8) {
    moveEnds<uint64_t>(to, source, bytes);
  } else if (bytes >= 4) {
    moveEnds<uint32_t>(to, source, bytes);
  } else if (bytes != 0) {
    const auto middle = source.template at<uint8_t>(bytes / 2);
    moveEnds<uint8_t>(to, source, bytes);
    storeTo(to + bytes / 2, middle);
  }
}

struct FromMemory {
  uintptr_t address;
  template <class Piece> SECHEAP_INLINE Piece at(size_t offset) const {
    return loadFrom<Piece>(address + offset);
  }
};

struct FromByte {
  uint64_t repeated;
  template <class Piece> SECHEAP_INLINE Piece at(size_t) const { return Piece{} + repeated; }
};

SECHEAP_INLINE FromMemory sourceOf(const void *from) { return {addressOf(from)}; }
SECHEAP_INLINE FromByte sourceOf(int byte) {
  return {static_cast<uint8_t>(byte) * uint64_t{0x0101010101010101}};
}

// A _FORTIFY_SOURCE form has the size that the compiler knew as its last argument.
struct ShortMove {
  template <class Entry, class Function, class From, class... Known>
  SECHEAP_INLINE static void *run(Facts facts, Function function, void *to, From from, size_t bytes,
                                  Known... known) {
    const uintptr_t words[] = {wordOf(to), wordOf(from), bytes};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    if (SECHEAP_UNLIKELY(!call.quicklyHolds(0, bytes) ||
                         (Entry::kRow.accessCount == 2 && !call.quicklyHolds(1, bytes))))
      return bytes == 0 ? function(to, from, bytes, known...)
                        : Declared::runJudged<Entry>(facts, function, to, from, bytes, known...);
    if (bytes > kMostShort || !isLibcs<Entry>(function) || ((bytes > known) || ...))
      return function(to, from, bytes, known...);
    moveShort(addressOf(to), sourceOf(from), bytes);
    return to;
  }
};

} // namespace secheap::checks
