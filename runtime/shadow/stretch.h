// From an address to its stretch, and the life of a stretch's sheet: see test/models/shadow-*.pml.
//
// A *granule* is so small that at most one block starts in it, and a stretch is a sheet's worth.
#pragma once

#include "map/lookup.h"
#include "shadow/sheet.h"

#include <sys/single_threaded.h>

namespace secheap::shadow::index {

using map::kAddressBits;

inline constexpr unsigned kLeastGranuleShift = 4;
inline constexpr size_t kLeafStretches = size_t{1} << 16;
inline constexpr size_t kLeaves =
    (size_t{1} << (kAddressBits - kLeastGranuleShift)) / kSheetEntries / kLeafStretches;

class Stretch {
public:
  // One word: the sheet's address, above it which of its uses this is, and below it the number of
  // holds. A sheet stays for as long as it is held, which each live block's start does.
  struct State {
    uint64_t bits;

    Sheet *sheet() const { return pointerTo<Sheet>(bits & kSheetBits); }
    size_t holds() const { return bits % sizeof(Sheet); }
  };

  SECHEAP_INLINE State state() const { return {word.acquire()}; }

  // Whether what was read from that state's sheet was this stretch's.
  SECHEAP_INLINE bool stillHas(State seen) const {
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return (word.load() ^ seen.bits) < sizeof(Sheet);
  }

  // Null if there is no memory.
  SECHEAP_INLINE Sheet *hold() {
    const State seen = state();
    if (SECHEAP_UNLIKELY(!seen.sheet()))
      return holdSlowly();
    if (__libc_single_threaded)
      word.store(seen.bits + 1);
    else if (!word.compareAndSwap(seen.bits, seen.bits + 1))
      return holdSlowly();
    return seen.sheet();
  }

  SECHEAP_INLINE void letGo() {
    State left = {word.load() - 1};
    if (__libc_single_threaded)
      word.store(left.bits);
    else
      left.bits = __atomic_sub_fetch(&word.value, 1, __ATOMIC_RELEASE);
    if (SECHEAP_UNLIKELY(left.holds() == 0))
      retireLater();
  }

  // The last block that reached here from an earlier stretch. It may be long gone.
  void setSpanning(uintptr_t start, size_t granules) {
    spanning.release(granules << kAddressBits | start);
  }
  uintptr_t spanningStart() const { return spanning.acquire() % (uint64_t{1} << kAddressBits); }
  SECHEAP_INLINE bool mayBeSpannedAt(size_t index) const {
    return index < spanning.load() >> kAddressBits;
  }

private:
  static constexpr uint64_t kSheetBits = (uint64_t{1} << kAddressBits) - sizeof(Sheet);

  Sheet *holdSlowly();
  void retireLater();

  Atomic<uint64_t> word;
  Atomic<uint64_t> spanning;
};

// There are kLeaves of them, or none while the index has never been on. None is ever removed.
extern SECHEAP_HIDDEN os::Sealed<Atomic<Stretch *> *> leaves;

// These take a granule's number. Null if there is none, or no memory to make it.
SECHEAP_INLINE Stretch *stretchOf(size_t granule) {
  Stretch *leaf = leaves.value[granule / kSheetEntries / kLeafStretches % kLeaves].acquire();
  return leaf ? leaf + granule / kSheetEntries % kLeafStretches : nullptr;
}
Stretch *makeStretchOf(size_t granule);

} // namespace secheap::shadow::index
