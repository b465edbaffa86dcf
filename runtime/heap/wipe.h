// Wiping. The first `wipedBytes` of a slot are zero for as long as it holds no block, so any other
// byte there was written by mistake. That is all of a slot of up to 1 KiB, the first KiB of one for
// a larger alignment, and under zero_on_free all of every slot.
#pragma once

#include "base/bits.h"
#include "base/range.h"
#include "report/error.h"

namespace secheap::heap {

using Piece = uint64_t __attribute__((vector_size(16), may_alias));

// Visits each piece, and some twice: up to 64 bytes take no branch on their number.
template <class Visit>
SECHEAP_INLINE void forEachPiece(uintptr_t start, size_t bytes, Visit visit) {
  constexpr size_t kPiece = sizeof(Piece);
  SECHEAP_ASSERT(start % kPiece == 0 && bytes % kPiece == 0);
  if (bytes == 0)
    return;
  size_t last = bytes - kPiece;
#pragma GCC unroll 1
  for (; last >= 4 * kPiece; last -= 4 * kPiece) {
    Piece *pieces = pointerTo<Piece>(start + last);
    visit(pieces[-3]), visit(pieces[-2]), visit(pieces[-1]), visit(pieces[0]);
  }
  const size_t second = min(last, kPiece);
  visit(*pointerTo<Piece>(start)), visit(*pointerTo<Piece>(start + second));
  visit(*pointerTo<Piece>(start + last - second)), visit(*pointerTo<Piece>(start + last));
}

SECHEAP_INLINE void wipe(uintptr_t start, size_t bytes) {
  forEachPiece(start, bytes, [](Piece &piece) { piece = Piece{}; });
}

SECHEAP_INLINE bool isWiped(uintptr_t start, size_t bytes) {
  Piece any = {};
  forEachPiece(start, bytes, [&](const Piece &piece) { any |= piece; });
  return (any[0] | any[1]) == 0;
}

// For any range. It writes no whole page that is zero already: reading one that the last owner
// never touched, or that went back to the kernel, takes no memory.
void zeroSparingly(uintptr_t address, size_t size);

// The address of the first byte that is not zero, or 0.
uintptr_t findWritten(uintptr_t start, size_t bytes);

// The caller of these holds no lock. The last two wipe the bytes again, if the program goes on.
SECHEAP_COLD void reportWritten(uintptr_t address, report::Caller caller);
SECHEAP_COLD void reportWrittenIn(uintptr_t start, size_t bytes, report::Caller caller);
SECHEAP_INLINE void requireWiped(uintptr_t start, size_t bytes, report::Caller caller) {
  if (SECHEAP_UNLIKELY(!isWiped(start, bytes)))
    reportWrittenIn(start, bytes, caller);
}

// For a caller that holds a lock: what this finds is wiped, and kept for takeWritten(), which
// returns 0 if there is nothing.
void noteWritten(Range unused);
uintptr_t takeWritten();

} // namespace secheap::heap
