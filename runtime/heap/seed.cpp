#include "heap/seed.h"

#include "os/process.h"
#include "report/lapse.h"

namespace secheap::heap {
namespace {

os::Lock lock;
Random master;
uint32_t lastGeneration;

// Children of _Fork share the parent's key, and differ only by the clock and `salt`.
void startGeneration(uint32_t salt) {
  auto key = master.next<ChaChaKey>();
  const uint64_t now = settings->clock.nanoseconds();
  key.words[0] ^= salt;
  key.words[1] ^= static_cast<uint32_t>(now);
  key.words[2] ^= static_cast<uint32_t>(now >> 32);
  master.seed(key);
  settings->generation->store(++lastGeneration);
}

} // namespace

Random &startSeeds() {
  ChaChaKey key;
  if (const long failure = os::takeFreshSeed(key))
    report::announce(report::Lapse::Randomness,
                     "the heap's secrets share their source with the stack protector's: there is "
                     "no /dev/urandom, and getrandom failed",
                     failure);
  master.seed(key);
  settings->generation->store(++lastGeneration);
  return master;
}

void advanceSeed() {
  const os::Locked locked(lock);
  master.seed(master.next<ChaChaKey>());
}

// advanceSeed() has set this child apart already, and a sandbox may forbid getpid.
void startChildSeed() { startGeneration(UINT32_MAX); }

uint64_t takeRandomWord() {
  const os::Locked locked(lock);
  if (settings->generation->load() == 0)
    startGeneration(os::processId());
  return master.next<uint64_t>();
}

void mixIntoSeeds(const ChaChaKey &key) {
  const os::Locked locked(lock);
  auto mixed = master.next<ChaChaKey>();
  for (size_t index = 0; index < sizeof key.words / sizeof *key.words; index++)
    mixed.words[index] ^= key.words[index];
  master.seed(mixed);
  settings->generation->store(++lastGeneration);
}

void visitSeedLock(os::LockVisitor visit) { visit(lock); }

void Stream::renew() {
  const os::Locked locked(lock);
  if (settings->generation->load() == 0)
    startGeneration(os::processId());
  generation = lastGeneration;
  random.seed(master.next<ChaChaKey>());
}

} // namespace secheap::heap
