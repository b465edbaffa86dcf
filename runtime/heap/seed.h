// The heap's secrets, and where its random streams come from. The kernel seeds one master stream at
// start-up, and the keys and every other stream come from that. In a forked child each stream takes
// a new key.
//
// The keys and the master lie in a mapping of their own, between guard pages, and the other streams
// among the metadata. So no run off the end of a global or a block reads or changes them.
#pragma once

#include "base/random.h"
#include "heap/settings.h"
#include "os/lock.h"

namespace secheap::heap {

// Fills the keys and the generation of `made`, and finds out whether guard markers work. Returns an
// address that the kernel has chosen. With the option `seed` it returns a fixed one, and stops the
// clock of `made`, so that nothing differs from run to run.
uintptr_t startSecrets(Settings &made);

// Before a fork, so that no two children start from the same key.
void advanceSeed();

// In the child, while it has one thread. Where no handler runs, as after _Fork, the kernel wipes
// the generation instead, and the next draw notices.
void startChildSeed();

// From the master, for rare choices. The bias is at most limit / 2^64.
size_t randomBelow(size_t limit);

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
