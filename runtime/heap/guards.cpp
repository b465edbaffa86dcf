#include "heap/guards.h"

#include "map/growing_array.h"
#include "os/file.h"

namespace secheap::heap {
namespace {

os::Lock lock;
map::GrowingArray<Range> fences;
Atomic<size_t> fenceCount;
size_t fencesDue;
Atomic<size_t> inheritedFences;
Atomic<size_t> markers;
Atomic<size_t> missing; // Thinned out, or refused by the kernel.

// The caller holds the lock.
void dropFence(size_t index) {
  fenceCount.store(fenceCount.load() - 1);
  *fences.find(index) = *fences.find(fenceCount.load());
}

// The pages of one that gives way stay unused.
bool makeRoomForFence() {
  fencesDue++;
  const size_t left = mostFences() - min(mostFences(), inheritedFences.load());
  if (fenceCount.load() < max(left, mostFences() / 8))
    return true;
  const size_t index = randomBelow(fencesDue);
  const Range *old = index < fenceCount.load() ? fences.find(index) : nullptr;
  if (!old || !os::protect(old->low, old->bytes(), os::Protection::ReadWrite))
    return false;
  dropFence(index);
  missing.add(1);
  return true;
}

bool guard(Range pages) {
  if (!settings->hasMarkers || !os::installMarkers(pages.low, pages.bytes()))
    return fence(pages);
  markers.add(1);
  return true;
}

void guard(Run &run, size_t firstPage, size_t endPage) {
  if (guard({run.base + firstPage * os::pageSize(), run.base + endPage * os::pageSize()}))
    for (size_t page = firstPage; page < endPage; page++)
      run.setGuard(page);
}

} // namespace

size_t findMostMappings() {
  constexpr size_t kUsual = 65530;
  constexpr size_t kEnough = size_t{1} << 20; // More would only slow the kernel down.
  char digits[16];
  const long count =
      settings->hasMarkers ? 0 : os::File("/proc/sys/vm/max_map_count").read(digits, sizeof digits);
  size_t most = 0;
  for (long at = 0; at < count && digits[at] >= '0'; at++)
    most = most * 10 + (digits[at] - '0');
  return most == 0 ? kUsual : min(most, kEnough);
}

bool fence(Range pages) {
  const os::Locked locked(lock);
  Range *entry = makeRoomForFence() ? fences.make(fenceCount.load()) : nullptr;
  if (!entry || !os::protect(pages.low, pages.bytes(), os::Protection::None)) {
    missing.add(1);
    return false;
  }
  *entry = pages;
  fenceCount.store(fenceCount.load() + 1);
  return true;
}

void guardWhole(Run &run) {
  run.guarded = run.inaccessible = true;
  guard({run.base, run.base + run.bytes});
}

void placeGuards(Run &run, size_t slotSize, Random &random) {
  run.guarded = true;
  if (options->guard_percent == 0)
    return;
  const size_t page = os::pageSize();
  const size_t pages = run.bytes / page;
  guard(run, pages - 1, pages);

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
      guard(run, firstPage, endPage);
  }
}

void forgetGuards(Range range) {
  const os::Locked locked(lock);
  const size_t before = fenceCount.load();
  for (size_t index = before; index-- != 0;)
    if (range.holds(fences.find(index)->low))
      dropFence(index);
  if (before != 0)
    fencesDue = fencesDue * fenceCount.load() / before;
}

void inheritFences() {
  inheritedFences.add(fenceCount.exchange(0));
  fencesDue = 0;
}

void countMissingGuard() { missing.add(1); }

void countGuards(Usage &usage) {
  usage.markers = markers.load();
  usage.fences = fenceCount.load() + inheritedFences.load();
  usage.missingGuards = missing.load();
}

void visitGuardLock(os::LockVisitor visit) { visit(lock); }

} // namespace secheap::heap
