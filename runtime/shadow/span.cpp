#include "shadow/span.h"

#include "os/memory.h"
#include "shadow/entry.h"

namespace secheap::shadow::index {
namespace {

// Spans that became empty last. They keep their pages, since they may fill again at once, and
// since those tell a second free from a wild one.
constexpr size_t kMostIdle = 256;
SECHEAP_BULKY Atomic<Span *> idle[kMostIdle];
Atomic<size_t> idleCount;
Atomic<Span *> lastIdle;

} // namespace

constexpr EntryPage kFullPage = [] {
  EntryPage page = {};
  for (Atomic<Entry> &entry : page.entries)
    entry.value = kFarInside;
  return page;
}();

EntryPage *Span::hold() {
  EntryPage *made = nullptr;
  for (;;) {
    const State seen = state();
    if (seen.page() && !seen.isFull()) {
      if (!tryHold(seen))
        continue;
      if (made)
        made->giveBack();
      return seen.page();
    }
    if (!made && !(made = EntryPage::take()))
      return nullptr;
    if (word.compareAndSwap(seen.bits,
                            uint64_t{made->margin().uses} << kAddressBits | addressOf(made) | 1))
      return made;
  }
}

SECHEAP_KEEPS_REGISTERS void Span::retireLater() {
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

Span *makeSpanAt(uintptr_t address) {
  Atomic<map::other::Span *> &leaf =
      map::other::leaves.value[(address >> map::kLeafShift) % map::kRootEntries];
  if (!leaf.acquire()) {
    const size_t bytes = map::kLeafRows * sizeof(Span);
    const uintptr_t start = os::mapGuarded(bytes);
    if (start != 0 && !leaf.compareAndSwap(nullptr, pointerTo<Span>(start)))
      os::unmapGuarded(start, bytes);
  }
  return spanAt(address);
}

} // namespace secheap::shadow::index
