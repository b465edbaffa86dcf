#include "heap/guards.h"

#include "map/growing_array.h"
#include "os/file.h"

namespace secheap::heap {
namespace {

os::Lock lock;
map::GrowingArray<Range> fences;
size_t fencesDue;

// The caller holds the lock.
void dropFence(size_t index) {
  gauges.fences.store(gauges.fences.load() - 1);
  *fences.find(index) = *fences.find(gauges.fences.load());
}

// The pages of one that gives way stay unused.
bool makeRoomForFence() {
  fencesDue++;
  const size_t left = mostFences() - min(mostFences(), gauges.inheritedFences.load());
  if (gauges.fences.load() < max(left, mostFences() / 8))
    return true;
  const size_t index = randomBelow(fencesDue);
  const Range *old = index < gauges.fences.load() ? fences.find(index) : nullptr;
  if (!old || !os::protect(old->low, old->bytes(), os::Protection::ReadWrite))
    return false;
  dropFence(index);
  gauges.missingGuards.add(1);
  return true;
}

bool guard(Range pages) {
  if (!settings->hasMarkers || !os::installMarkers(pages.low, pages.bytes()))
    return fence(pages);
  gauges.markers.add(1);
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
  const Text line(digits, max(count, 0L));
  uint64_t most = 0;
  return line.first(line.find('\n')).toNumber(most) && most != 0 ? min(most, kEnough) : kUsual;
}

bool fence(Range pages) {
  const os::Locked locked(lock);
  Range *entry = makeRoomForFence() ? fences.make(gauges.fences.load()) : nullptr;
  if (!entry || !os::protect(pages.low, pages.bytes(), os::Protection::None)) {
    gauges.missingGuards.add(1);
    return false;
  }
  *entry = pages;
  gauges.fences.store(gauges.fences.load() + 1);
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
  const size_t before = gauges.fences.load();
  for (size_t index = before; index-- != 0;)
    if (range.holds(fences.find(index)->low))
      dropFence(index);
  if (before != 0)
    fencesDue = fencesDue * gauges.fences.load() / before;
}

void inheritFences() {
  gauges.inheritedFences.add(gauges.fences.exchange(0));
  fencesDue = 0;
}

void visitGuardLock(os::LockVisitor visit) { visit(lock); }

} // namespace secheap::heap
