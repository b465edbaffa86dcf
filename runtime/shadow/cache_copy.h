// Level 4: a copy of each thread's tcache, which only that thread touches.
#pragma once

#include "shadow/damage.h"
#include "shadow/glibc.h"

namespace secheap::shadow::glibc {

class CacheCopy {
public:
  // `report` gets what the last look at an ending thread's tcache finds.
  static void start(void (*report)(Damage, const char *function));

  // Null if the thread has no tcache, is ending, or there is no memory.
  SECHEAP_INLINE static CacheCopy *ofThread() {
    if (!cacheHeads())
      return nullptr;
    return SECHEAP_LIKELY(own) ? own : attach();
  }

  // Before a call that may take from the bin.
  Damage verify(size_t bin);

  // After a call that may have changed it.
  SECHEAP_INLINE Damage follow(size_t bin) {
    const uintptr_t head = cacheHeads()[bin];
    if (head == heads[bin])
      return {};
    heads[bin] = head;
    if (counts[bin] == 0 || head != top(bin, 1))
      return absorb(bin);
    counts[bin]--;
    return {};
  }
  Damage followAll();

  // After a call that may have taken a block from the middle.
  Damage renew(size_t bin);

private:
  // Of a longer bin, the part nearest its head.
  static constexpr size_t kDepth = 16;

  static CacheCopy *attach();
  static void detach(void *copy);
  static SECHEAP_THREAD_LOCAL CacheCopy *own;

  // The block that many places from the head; past the last, what that links to.
  uintptr_t top(size_t bin, size_t depth) const { return blocks[bin][counts[bin] - depth]; }
  Damage absorb(size_t bin);

  uintptr_t heads[kCacheBins]; // Each is top(bin, 0). Side by side, they compare at once.
  uint8_t counts[kCacheBins];
  uintptr_t blocks[kCacheBins][kDepth + 1];
};

} // namespace secheap::shadow::glibc
