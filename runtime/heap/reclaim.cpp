#include "heap/reclaim.h"

#include "heap/address_space.h"
#include "heap/arena.h"
#include "heap/large.h"
#include "heap/large_mapping.h"
#include "heap/sweep/sweep.h"
#include "map/metadata.h"

namespace secheap::heap {
namespace {

constexpr uint64_t kPeriodNanoseconds = 250'000'000;
constexpr uint32_t kIdlePeriods = 3;
constexpr size_t kLeastIdleLimit = 64 * kMiB;
constexpr size_t kPeakAllowance = 256 * kKiB;
constexpr uint64_t kNanosecondsPerDiscardedByte = 24;
constexpr uint64_t kDiscardBurstNanoseconds = 200'000'000;

// Hints: a lost update costs only some memory or some page faults.
Atomic<size_t> inUse;
Atomic<size_t> peak;
Atomic<uint64_t> periodEnd;
Atomic<uint64_t> discardsPaidUntil;

void keepIdleWithin(size_t limit) {
  const size_t idle = idleBytes();
  if (idle <= limit)
    return;
  const size_t fromLarge = min(idle - limit, cachedLargeBytes());
  if (fromLarge != 0)
    evictCachedLarge(fromLarge);
  if (const size_t still = idleBytes(); still > limit)
    discardIdleRuns(still - limit);
}

} // namespace

size_t idleBytes() { return idleRunBytes() + cachedLargeBytes(); }

bool mayDiscard(size_t bytes) {
  const uint64_t now = settings->clock.nanoseconds();
  const uint64_t paid = max(discardsPaidUntil.load(), now - min(now, kDiscardBurstNanoseconds));
  if (paid > now)
    return false;
  const uint64_t next = paid + bytes * kNanosecondsPerDiscardedByte;
  discardsPaidUntil.store(next > now ? now + kDiscardBurstNanoseconds / 4 : next);
  return true;
}

void noteInUse(size_t bytes) {
  const size_t now = inUse.add(bytes) + bytes;
  const size_t highest = max(now, peak.load());
  peak.store(highest);
  keepIdleWithin(highest + kPeakAllowance - now);
}

void noteUnused(size_t bytes) {
  const size_t now = inUse.subtract(bytes) - bytes;
  keepIdleWithin(max(kLeastIdleLimit, now / 4));
}

void decayIfDue() {
  const uint64_t now = settings->clock.nanoseconds();
  const uint64_t end = periodEnd.load();
  // The first call only starts the first period.
  if (now < end || !periodEnd.compareAndSwap(end, now + kPeriodNanoseconds) || end == 0)
    return;
  for (Arena *arena = Arena::first(); arena; arena = arena->next())
    arena->audit();
  if (settings->keeper)
    settings->keeper->audit();
  // A program that slept through several periods is not made to wait for them again.
  const uint32_t periods =
      kIdlePeriods - min<uint64_t>(kIdlePeriods - 1, (now - end) / kPeriodNanoseconds);
  ageIdleRuns(periods);
  ageCachedLarge(periods);
}

bool trim() {
  if (settings->sweeps)
    sweepNow();
  bool any = settings->keeper && settings->keeper->trim();
  for (Arena *arena = Arena::first(); arena; arena = arena->next())
    any |= arena->trim();
  any |= idleBytes() != 0;
  keepIdleWithin(0);
  return any;
}

bool makeRoomFor(size_t size) {
  // An absurd request must not cost the heap its caches.
  if (size / 8 > mappedBytes())
    return false;
  const size_t before = mappedBytes();
  trim();
  return unmapFreeRuns() || mappedBytes() < before;
}

void visitLocks(os::LockVisitor visit) {
  if (settings->keeper)
    settings->keeper->visitLocks(visit);
  visitSweepLock(visit);
  visitLocksAfterSweep(visit);
}

void visitLocksAfterSweep(os::LockVisitor visit) {
  Arena::visitLocks(visit);
  visitLargeLock(visit);
  visitLargeCacheLock(visit);
  visitSlabLock(visit);
  visitRunLock(visit);
  visitAddressSpaceLock(visit);
  visitSeedLock(visit);
  map::visitMetadataLock(visit);
}

} // namespace secheap::heap
