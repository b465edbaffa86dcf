// The life of a span's entry page: see test/models/shadow-*.pml.
#pragma once

#include "os/threads.h"
#include "shadow/entry_page.h"

namespace secheap::shadow::index {

using map::kAddressBits;

inline constexpr size_t kSpanBytes = map::kChunkSize;

// Shared by the spans that lie deep within a block, and have no page of their own. It has no
// margin.
extern SECHEAP_HIDDEN const EntryPage kFullPage;

class Span : public map::other::Span {
public:
  // The word: the page's address, above it which of its uses this is, and below it the number of
  // holds. A page stays for as long as it is held, which each block with an entry in it does.
  struct State {
    uint64_t bits;

    EntryPage *page() const { return pointerTo<EntryPage>(bits & map::other::kPageBits); }
    size_t holds() const { return bits % sizeof(EntryPage); }
    bool isFull() const { return page() == &kFullPage; }
  };

  SECHEAP_INLINE State state() const { return {word.acquire()}; }

  // Whether what was read from that state's page was this span's.
  SECHEAP_INLINE bool stillHas(State seen) const {
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return (word.load() ^ seen.bits) < sizeof(EntryPage);
  }

  // For a state with a page of the span's own. False if the word has changed since.
  SECHEAP_INLINE bool tryHold(State seen, bool isAlone = os::isAlone()) {
    if (!isAlone)
      return word.compareAndSwap(seen.bits, seen.bits + 1);
    word.store(seen.bits + 1);
    return true;
  }

  // Null if there is no memory.
  EntryPage *hold();

  // True if that was the last hold, and retireLater() is due.
  SECHEAP_INLINE bool letGo(bool isAlone = os::isAlone()) {
    State left = {word.load() - 1};
    if (isAlone)
      word.store(left.bits);
    else
      left.bits = __atomic_sub_fetch(&word.value, 1, __ATOMIC_RELEASE);
    return left.holds() == 0;
  }
  SECHEAP_KEEPS_REGISTERS void retireLater();

  // The first fails if the span has a page, and the second if that is not the full one. Its hold
  // keeps it from being retired.
  bool takeFullPage() { return word.compareAndSwap(0, addressOf(&kFullPage) + 1); }
  bool dropFullPage() { return word.compareAndSwap(addressOf(&kFullPage) + 1, 0); }
};

// Null if there is none, or no memory to make it.
SECHEAP_INLINE Span *spanAt(uintptr_t address) {
  return static_cast<Span *>(map::other::spanAt(address));
}
Span *makeSpanAt(uintptr_t address);

} // namespace secheap::shadow::index
