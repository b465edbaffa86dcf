#include "heap/seed.h"

#include "os/process.h"
#include "report/lapse.h"

#include <initializer_list>

namespace secheap::heap {
namespace {

os::Lock lock;
SECHEAP_SEALED os::Sealed<Random *> sealedMaster;
uint32_t lastGeneration;

Random &master() { return *sealedMaster.value; }

// The pages of the secrets' mapping.
enum Page : uint8_t { kKeys, kMaster, kGeneration, kMarkerTrial, kPages };

// Stands in if the kernel gives no page. Then only fork(), with its handlers, renews the streams.
SECHEAP_BULKY struct {
  Keys keys;
  Random master;
  Atomic<uint32_t> generation;
} fallback = {};

// Children of _Fork share the parent's key, and differ only by the clock and `salt`.
void startGeneration(uint32_t salt) {
  auto key = master().next<ChaChaKey>();
  const uint64_t now = settings->clock.nanoseconds();
  key.words[0] ^= salt;
  key.words[1] ^= static_cast<uint32_t>(now);
  key.words[2] ^= static_cast<uint32_t>(now >> 32);
  master().seed(key);
  settings->generation->store(++lastGeneration);
}

} // namespace

uintptr_t startSecrets(Settings &made) {
  const size_t page = os::pageSize();
  const uintptr_t pages = os::mapGuarded(kPages * page);
  Keys &keys = pages != 0 ? *pointerTo<Keys>(pages + kKeys * page) : fallback.keys;
  made.keys = &keys;
  sealedMaster.value = pages != 0 ? pointerTo<Random>(pages + kMaster * page) : &fallback.master;
  made.generation =
      pages != 0 ? pointerTo<Atomic<uint32_t>>(pages + kGeneration * page) : &fallback.generation;
  if (pages != 0) {
    os::wipeOnFork(pages + kGeneration * page, 2 * page);
    made.hasMarkers = options->guard_method != GuardMethod::Mprotect &&
                      os::markersWork(pages + kMarkerTrial * page);
  }

  ChaChaKey key;
  if (const long failure = os::takeFreshSeed(key))
    report::announce(report::Lapse::Randomness,
                     "the heap's secrets share their source with the stack protector's: there is "
                     "no /dev/urandom, and getrandom failed",
                     failure);
  master().seed(key);
  made.generation->store(++lastGeneration);
  keys = master().next<Keys>();
  for (uint64_t *factor : {&keys.canaryFactors[0], &keys.canaryFactors[1], &keys.bucketFactor})
    *factor |= 1;
  if (pages == 0 || !os::protect(pages + kKeys * page, page, os::Protection::Read))
    report::announce(report::Lapse::Seals,
                     "the heap's keys stay writable: the kernel gave no pages");
  return pages != 0 ? pages : addressOf(&settings);
}

void advanceSeed() {
  const os::Locked locked(lock);
  master().seed(master().next<ChaChaKey>());
}

// advanceSeed() has set this child apart already, and a sandbox may forbid getpid.
void startChildSeed() { startGeneration(UINT32_MAX); }

size_t randomBelow(size_t limit) {
  const os::Locked locked(lock);
  if (settings->generation->load() == 0)
    startGeneration(os::processId());
  return master().below(limit);
}

void mixIntoSeeds(const ChaChaKey &key) {
  const os::Locked locked(lock);
  auto mixed = master().next<ChaChaKey>();
  for (size_t index = 0; index < sizeof key.words / sizeof *key.words; index++)
    mixed.words[index] ^= key.words[index];
  master().seed(mixed);
  settings->generation->store(++lastGeneration);
}

void visitSeedLock(os::LockVisitor visit) { visit(lock); }

void Stream::renew() {
  const os::Locked locked(lock);
  if (settings->generation->load() == 0)
    startGeneration(os::processId());
  generation = lastGeneration;
  random.seed(master().next<ChaChaKey>());
}

} // namespace secheap::heap
