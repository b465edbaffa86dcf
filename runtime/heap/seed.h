// Where the heap's random streams come from. The kernel seeds one master stream at start-up, and
// every other stream takes its key from that. In a forked child each takes a new one.
#pragma once

#include "base/random.h"
#include "heap/settings.h"
#include "os/lock.h"

namespace secheap::heap {

// Returns the master stream, for start-up's own needs.
Random &startSeeds();

// Before a fork, so that no two children start from the same key.
void advanceSeed();

// In the child, while it has one thread. Where no handler runs, as after _Fork, the kernel wipes
// the generation instead, and the next draw notices.
void startChildSeed();

uint64_t takeRandomWord();

// Every stream takes a new key, which also depends on this one.
void mixIntoSeeds(const ChaChaKey &key);

void visitSeedLock(os::LockVisitor visit);

// All zeroes is a valid one. Its owner's lock protects it.
class Stream {
public:
  SECHEAP_INLINE Random &get() {
    if (SECHEAP_UNLIKELY(generation == 0 || generation != settings->generation->load()))
      renew();
    return random;
  }

private:
  void renew();

  Random random;
  uint32_t generation = 0;
};

} // namespace secheap::heap
