#include "heap/seed.h"

#include "os/process.h"
#include "report/error.h"
#include "report/lapse.h"

#include <elf.h>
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
  const uint64_t now = options->seed ? 0 : settings->clock.nanoseconds();
  key.words[0] ^= salt;
  key.words[1] ^= static_cast<uint32_t>(now);
  key.words[2] ^= static_cast<uint32_t>(now >> 32);
  master().seed(key);
  settings->generation->store(++lastGeneration);
}

// For a child in which no fork handler has run.
void startUnannouncedChild() { startGeneration(options->seed ? 0 : os::processId()); }

ChaChaKey firstKey() {
  ChaChaKey key = {};
  if (options->seed) {
    key.words[0] = options->seed;
    report::announce(report::Lapse::Randomness,
                     "seed is set, so the heap's addresses and canaries can be foreseen; use it "
                     "only for debugging");
  } else if (const long failure = os::takeFreshSeed(key)) {
    report::announce(report::Lapse::Randomness,
                     "the heap's secrets share their source with the stack protector's: there is "
                     "no /dev/urandom, and getrandom failed",
                     failure);
  }
  return key;
}

// The first stack lies at the top of the address space, whatever its width. At five eighths of that
// the kernel places nothing, with or without its randomization: programs start at two thirds.
uintptr_t fixedAddress() { return ceilPowerOfTwo(os::auxiliaryValue(AT_RANDOM)) / 8 * 5; }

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

  master().seed(firstKey());
  made.generation->store(++lastGeneration);
  keys = master().next<Keys>();
  for (uint64_t *factor : {&keys.canaryFactors[0], &keys.canaryFactors[1], &keys.bucketFactor})
    *factor |= 1;
  if (pages == 0 || !os::protect(pages + kKeys * page, page, os::Protection::Read))
    report::announce(report::Lapse::Seals,
                     "the heap's keys stay writable: the kernel gave no pages");
  if (!options->seed)
    return pages != 0 ? pages : addressOf(&settings);
  // Time decides when idle memory is given back, and so where later blocks lie. But a sweep needs
  // the real time to resume the calls that it interrupts, and the server to pace itself.
  if (options->sweep || options->backend != BackendKind::Local)
    report::warn("addresses repeat only with backend=local and sweep=0");
  else
    made.clock.stop();
  return fixedAddress();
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
    startUnannouncedChild();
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
    startUnannouncedChild();
  generation = lastGeneration;
  random.seed(master().next<ChaChaKey>());
}

} // namespace secheap::heap
