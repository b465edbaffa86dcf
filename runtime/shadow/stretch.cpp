#include "shadow/stretch.h"

#include "os/memory.h"

namespace secheap::shadow::index {
namespace {

// Stretches that became empty last. They keep their sheets, since they may fill again at once, and
// since those tell a second free from a wild one.
constexpr size_t kMostIdle = 256;
SECHEAP_BULKY Atomic<Stretch *> idle[kMostIdle];
Atomic<size_t> idleCount;
Atomic<Stretch *> lastIdle;

} // namespace

SECHEAP_SEALED os::Sealed<Atomic<Stretch *> *> leaves = {};

Sheet *Stretch::holdSlowly() {
  Sheet *made = nullptr;
  for (;;) {
    const State seen = state();
    if (seen.sheet()) {
      if (!word.compareAndSwap(seen.bits, seen.bits + 1))
        continue;
      if (made)
        made->giveBack();
      return seen.sheet();
    }
    if (!made && !(made = Sheet::take()))
      return nullptr;
    if (word.compareAndSwap(0, uint64_t{made->margin().uses} << kAddressBits | addressOf(made) | 1))
      return made;
  }
}

void Stretch::retireLater() {
  if (lastIdle.load() == this)
    return;
  lastIdle.store(this);
  Stretch *oldest = idle[idleCount.add(1) % kMostIdle].exchange(this);
  if (!oldest || oldest == this)
    return;
  const State seen = oldest->state();
  if (seen.sheet() && seen.holds() == 0 && oldest->word.compareAndSwap(seen.bits, 0))
    seen.sheet()->giveBack();
}

Stretch *makeStretchOf(size_t granule) {
  Atomic<Stretch *> &leaf = leaves.value[granule / kSheetEntries / kLeafStretches % kLeaves];
  if (!leaf.acquire()) {
    const size_t bytes = kLeafStretches * sizeof(Stretch);
    const uintptr_t start = os::mapGuarded(bytes);
    if (start != 0 && !leaf.compareAndSwap(nullptr, pointerTo<Stretch>(start)))
      os::unmapGuarded(start, bytes);
  }
  return stretchOf(granule);
}

} // namespace secheap::shadow::index
