// From an address to its span, and the life of a span's page: see test/models/shadow-*.pml.
//
// A *granule* is so small that at most one block starts in it, and a span is an entry page's worth.
#pragma once

#include "map/lookup.h"
#include "shadow/entry_page.h"

#include <sys/single_threaded.h>

namespace secheap::shadow::index {

using map::kAddressBits;

inline constexpr unsigned kLeastGranuleShift = 4;
inline constexpr size_t kLeafSpans = size_t{1} << 16;
inline constexpr size_t kLeaves =
    (size_t{1} << (kAddressBits - kLeastGranuleShift)) / kPageEntries / kLeafSpans;

class Span {
public:
  // One word: the page's address, above it which of its uses this is, and below it the number of
  // holds. A page stays for as long as it is held, which each live block's start does.
  struct State {
    uint64_t bits;

    EntryPage *page() const { return pointerTo<EntryPage>(bits & kPageBits); }
    size_t holds() const { return bits % sizeof(EntryPage); }
  };

  SECHEAP_INLINE State state() const { return {word.acquire()}; }

  // Whether what was read from that state's page was this span's.
  SECHEAP_INLINE bool stillHas(State seen) const {
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return (word.load() ^ seen.bits) < sizeof(EntryPage);
  }

  // Null if there is no memory.
  SECHEAP_INLINE EntryPage *hold() {
    const State seen = state();
    if (SECHEAP_UNLIKELY(!seen.page()))
      return holdSlowly();
    if (__libc_single_threaded)
      word.store(seen.bits + 1);
    else if (!word.compareAndSwap(seen.bits, seen.bits + 1))
      return holdSlowly();
    return seen.page();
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

  // The last block that reached here from an earlier span. It may be long gone.
  void setCrossing(uintptr_t start, size_t granules) {
    crossing.release(granules << kAddressBits | start);
  }
  uintptr_t crossingStart() const { return crossing.acquire() % (uint64_t{1} << kAddressBits); }
  SECHEAP_INLINE bool mayBeCrossedAt(size_t index) const {
    return index < crossing.load() >> kAddressBits;
  }

private:
  static constexpr uint64_t kPageBits = (uint64_t{1} << kAddressBits) - sizeof(EntryPage);

  EntryPage *holdSlowly();
  void retireLater();

  Atomic<uint64_t> word;
  Atomic<uint64_t> crossing;
};

// There are kLeaves of them, or none while the index has never been on. None is ever removed.
extern SECHEAP_HIDDEN os::Sealed<Atomic<Span *> *> leaves;

// These take a granule's number. Null if there is none, or no memory to make it.
SECHEAP_INLINE Span *spanOf(size_t granule) {
  Span *leaf = leaves.value[granule / kPageEntries / kLeafSpans % kLeaves].acquire();
  return leaf ? leaf + granule / kPageEntries % kLeafSpans : nullptr;
}
Span *makeSpanOf(size_t granule);

} // namespace secheap::shadow::index
