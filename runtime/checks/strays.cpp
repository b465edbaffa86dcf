#include "checks/strays.h"

#include "base/atomic.h"
#include "base/bits.h"

namespace secheap::checks {
namespace {

constexpr unsigned kHashBits = 18;

// A bit for each hash. None is ever cleared, since a stray may be kept for ever.
SECHEAP_BULKY Atomic<uint64_t> words[(1 << kHashBits) / 64];

size_t hashOf(uintptr_t pointer) { return pointer * kHashFactor >> (64 - kHashBits); }

} // namespace

void noteStray(uintptr_t pointer) {
  Atomic<uint64_t> &word = words[hashOf(pointer) / 64];
  const uint64_t bit = uint64_t{1} << hashOf(pointer) % 64;
  for (uint64_t old = word.load(); !(old & bit) && !word.compareAndSwap(old, old | bit);)
    old = word.load();
}

bool mayBeStray(uintptr_t pointer) {
  return words[hashOf(pointer) / 64].load() >> hashOf(pointer) % 64 & 1;
}

} // namespace secheap::checks
