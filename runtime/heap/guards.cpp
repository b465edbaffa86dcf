#include "heap/guards.h"

namespace secheap::heap {
namespace {

// After the first fences, each further group is half as dense as the one before.
constexpr size_t kDenseFences = 384;
constexpr size_t kFencesPerGroup = 96;
constexpr size_t kMostFences = 1536;

Atomic<size_t> markers;
Atomic<size_t> fences;
Atomic<size_t> missing; // Thinned out, or refused by the kernel.

bool fenceIsAffordable(Random &random) {
  const size_t made = fences.load();
  if (made < kDenseFences)
    return true;
  return made < kMostFences &&
         random.below(size_t{2} << (made - kDenseFences) / kFencesPerGroup) == 0;
}

void guard(Run &run, size_t firstPage, size_t endPage, Random &random) {
  const uintptr_t address = run.base + firstPage * os::pageSize();
  const size_t bytes = (endPage - firstPage) * os::pageSize();
  if (settings->hasMarkers && os::installMarkers(address, bytes)) {
    markers.add(1);
  } else if (fenceIsAffordable(random) && os::protect(address, bytes, os::Protection::None)) {
    fences.add(1);
    run.fenceCount++;
  } else {
    missing.add(1);
    return;
  }
  for (size_t page = firstPage; page < endPage; page++)
    run.setGuard(page);
}

} // namespace

void placeGuards(Run &run, size_t slotSize, Random &random) {
  run.guarded = true;
  if (options->guard_percent == 0)
    return;
  const size_t page = os::pageSize();
  const size_t pages = run.bytes / page;
  guard(run, pages - 1, pages, random);

  // The rest of the share falls on pages, or on slots, chosen without repeats.
  const size_t unit = max(slotSize, page);
  const size_t units = (run.bytes - page) / unit;
  const size_t wantedBytes = run.bytes * options->guard_percent / 100;
  size_t wanted = (wantedBytes - min(wantedBytes, page) + random.below(unit)) / unit;
  for (size_t index = 0; index < units && wanted != 0; index++) {
    if (random.below(units - index) >= wanted)
      continue;
    wanted--;
    const size_t firstPage = alignUp(index * unit, page) / page;
    const size_t endPage = max((index + 1) * unit / page, firstPage + 1);
    if (firstPage < pages - 1)
      guard(run, firstPage, endPage, random);
  }
}

void forgetGuards(const Run &run) { fences.subtract(run.fenceCount); }

void countMissingGuard() { missing.add(1); }

void countGuards(Usage &usage) {
  usage.markers = markers.load();
  usage.fences = fences.load();
  usage.missingGuards = missing.load();
}

} // namespace secheap::heap
