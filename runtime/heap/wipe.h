// Wiping. The first `wipedBytes` of a slot are zero for as long as it holds no block, so any other
// byte there was written by mistake. That is all of a slot of up to 1 KiB, the first KiB of one for
// a larger alignment, and under zero_on_free all of every slot.
#pragma once

#include "base/bits.h"
#include "base/lanes.h"
#include "base/range.h"
#include "report/error.h"

namespace secheap::heap {

// Visits each sixteen bytes, and some twice: up to 64 bytes take no branch on their number.
template <class Visit>
SECHEAP_INLINE void forEachVector(uintptr_t start, size_t bytes, Visit visit) {
  constexpr size_t kBytes = sizeof(Longs);
  SECHEAP_ASSERT(start % kBytes == 0 && bytes % kBytes == 0);
  if (bytes == 0)
    return;
  size_t last = bytes - kBytes;
#pragma GCC unroll 1
  for (; last >= 4 * kBytes; last -= 4 * kBytes) {
    Longs *vectors = pointerTo<Longs>(start + last);
    visit(vectors[-3]), visit(vectors[-2]), visit(vectors[-1]), visit(vectors[0]);
  }
  const size_t second = min(last, kBytes);
  visit(*pointerTo<Longs>(start)), visit(*pointerTo<Longs>(start + second));
  visit(*pointerTo<Longs>(start + last - second)), visit(*pointerTo<Longs>(start + last));
}

SECHEAP_INLINE void wipe(uintptr_t start, size_t bytes) {
  forEachVector(start, bytes, [](Longs &vector) { vector = Longs{}; });
}

SECHEAP_INLINE bool isWiped(uintptr_t start, size_t bytes) {
  Longs any = {};
  forEachVector(start, bytes, [&](const Longs &vector) { any |= vector; });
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
