#include "heap/settings.h"

#include "heap/seed.h"
#include "map/metadata.h"
#include "map/page_map.h"
#include "report/origins.h"

namespace secheap::heap {
namespace {

// Stands in if the kernel gives no page. Then only fork(), with its handlers, renews the streams.
Atomic<uint32_t> fallbackGeneration;

// Below the kernel's own choices, so that the two never meet, and near them, so that it suits any
// width of address. It stays random when the kernel's randomization is off.
uintptr_t randomAddressBelow(uintptr_t kernelChoice, uint64_t random) {
  const uintptr_t distance = kernelChoice / 512 + random % (kernelChoice / 256);
  return alignDown(kernelChoice - distance, map::kChunkSize);
}

} // namespace

os::Sealed<Settings> settings = {};

uintptr_t randomAddress() { return randomAddressBelow(settings->anchor, takeRandomWord()); }

uint8_t entropyBitsFor(size_t slotSize, const Options &chosen) {
  constexpr unsigned kLeastCapped = 4;
  if (chosen.pool_kib == 0)
    return chosen.entropy_bits;
  // A class counts as the round size that it was made for, not with the room for its canary.
  const size_t nominal = slotSize - slotSize / 32;
  const unsigned fitting = floorLog2(max<size_t>(chosen.pool_kib * kKiB / nominal, 1));
  return min(chosen.entropy_bits, max(fitting, kLeastCapped));
}

void start() {
  Settings &made = settings.value;
  made.clock.open();
  made.keepsMarks = options->check_mismatch || options->check_neighbours;
  made.sweeps = options->sweep && options->backend == BackendKind::Local;
  made.isCareful = made.keepsMarks || options->zero_on_free || options->quarantine_kib != 0 ||
                   options->track_origins != 0;
  if (options->track_origins != 0)
    report::startOrigins();
  for (SizeClass each = 0; each < kClassCount; each++)
    made.entropyBits[each] = entropyBitsFor(kSlotSizes[each], options.value);

  const size_t page = os::pageSize();
  const uintptr_t pages = os::mapAligned(2 * page, page, os::Protection::ReadWrite);
  made.generation = &fallbackGeneration;
  if (pages != 0) {
    os::wipeOnFork(pages, 2 * page);
    made.generation = pointerTo<Atomic<uint32_t>>(pages);
    made.hasMarkers =
        options->guard_method != GuardMethod::Mprotect && os::markersWork(pages + page);
  }

  Random &random = startSeeds();
  made.canaryKeys[0] = random.next<uint64_t>();
  made.canaryKeys[1] = random.next<uint64_t>() | 1;
  made.bucketKeys[0] = random.next<uint64_t>();
  made.bucketKeys[1] = random.next<uint64_t>() | 1;
  made.pointerBuckets = options->type_buckets;
  const uintptr_t kernelChoice = pages != 0 ? pages : addressOf(&settings);
  made.anchor = randomAddressBelow(kernelChoice, random.next<uint64_t>());
  map::placeMetadataAt(randomAddressBelow(kernelChoice, random.next<uint64_t>()));
}

} // namespace secheap::heap
