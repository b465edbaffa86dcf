#include "shadow/span.h"

#include "os/memory.h"

namespace secheap::shadow::index {
namespace {

// Spans that became empty last. They keep their pages, since they may fill again at once, and
// since those tell a second free from a wild one.
constexpr size_t kMostIdle = 256;
SECHEAP_BULKY Atomic<Span *> idle[kMostIdle];
Atomic<size_t> idleCount;
Atomic<Span *> lastIdle;

} // namespace

SECHEAP_SEALED os::Sealed<Atomic<Span *> *> leaves = {};

EntryPage *Span::holdSlowly() {
  EntryPage *made = nullptr;
  for (;;) {
    const State seen = state();
    if (seen.page()) {
      if (!word.compareAndSwap(seen.bits, seen.bits + 1))
        continue;
      if (made)
        made->giveBack();
      return seen.page();
    }
    if (!made && !(made = EntryPage::take()))
      return nullptr;
    if (word.compareAndSwap(0, uint64_t{made->margin().uses} << kAddressBits | addressOf(made) | 1))
      return made;
  }
}

void Span::retireLater() {
  if (lastIdle.load() == this)
    return;
  lastIdle.store(this);
  Span *oldest = idle[idleCount.add(1) % kMostIdle].exchange(this);
  if (!oldest || oldest == this)
    return;
  const State seen = oldest->state();
  if (seen.page() && seen.holds() == 0 && oldest->word.compareAndSwap(seen.bits, 0))
    seen.page()->giveBack();
}

Span *makeSpanOf(size_t granule) {
  Atomic<Span *> &leaf = leaves.value[granule / kPageEntries / kLeafSpans % kLeaves];
  if (!leaf.acquire()) {
    const size_t bytes = kLeafSpans * sizeof(Span);
    const uintptr_t start = os::mapGuarded(bytes);
    if (start != 0 && !leaf.compareAndSwap(nullptr, pointerTo<Span>(start)))
      os::unmapGuarded(start, bytes);
  }
  return spanOf(granule);
}

} // namespace secheap::shadow::index
