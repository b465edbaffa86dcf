#include "heap/reclaim.h"

#include "heap/arena.h"
#include "heap/large_cache.h"
#include "heap/supplier.h"
#include "heap/thread_cache.h"

namespace secheap::heap {
namespace {

constexpr uint64_t kPeriodNanoseconds = 250'000'000;
constexpr uint32_t kIdlePeriods = 3;
constexpr size_t kLeastIdleLimit = 64 * kMiB;
constexpr size_t kLeastAllowance = 256 * kKiB;
constexpr size_t kBytesFaultedPerNanosecond = 4;

// Hints: a lost update costs only some memory or some page faults.
Atomic<size_t> inUse;
Atomic<size_t> peak;
Atomic<size_t> allowance; // By how much idle memory may raise the peak.
Atomic<size_t> missed;    // It halves in each period.
Atomic<uint64_t> periodEnd;
Atomic<uint64_t> workDue; // Whoever moves it on does the work.
Budget<2'000'000, 100> refaults;

void keepIdleWithin(size_t limit) {
  const size_t idle = idleBytes();
  if (idle <= limit)
    return;
  const Deadline end = Deadline::soon();
  evictCachedLarge(idle - limit, end);
  if (const size_t still = idleBytes(); still > limit)
    discardIdleRuns(still - limit, end);
}

void beginPeriod(uint32_t ended) {
  for (Arena *arena = Arena::first(); arena; arena = arena->next())
    arena->beginAudit();
  if (settings->supplier)
    settings->supplier->audit();
  ageIdleRuns(ended);
  ageCachedLarge(ended);
  missed.store(missed.load() / 2);
  allowance.store(allowance.load() - allowance.load() / 16);
}

// False if there is more to do.
bool decay(const Deadline &deadline) {
  if (!evictOldLarge(kIdlePeriods, deadline) || !discardOldRuns(kIdlePeriods, deadline))
    return false;
  for (Arena *arena = Arena::first(); arena; arena = arena->next())
    if (!arena->audit(deadline))
      return false;
  return true;
}

} // namespace

size_t idleBytes() { return gauges.idleRunBytes.load() + gauges.cachedLargeBytes.load(); }

bool mayRefault(size_t bytes) { return refaults.spend(bytes / kBytesFaultedPerNanosecond); }

void noteInUse(size_t bytes) {
  const size_t now = inUse.add(bytes) + bytes;
  const size_t highest = max(now, peak.load());
  peak.store(highest);
  keepIdleWithin(highest + max(kLeastAllowance, highest / 64) + allowance.load() - now);
}

void noteUnused(size_t bytes) {
  SECHEAP_ASSERT(bytes <= inUse.load());
  const size_t now = inUse.subtract(bytes) - bytes;
  keepIdleWithin(max(kLeastIdleLimit, now / 4));
}

void noteMissed(size_t bytes) {
  // A program that passes through a few phases gains little by the first test, and never meets the
  // second.
  const size_t total = missed.add(bytes);
  if (const size_t more = allowance.load() + bytes;
      more <= min(total / 6, 2 * kMiB) || total > 3 * peak.load())
    allowance.store(min(more, kLeastIdleLimit));
}

void decayIfDue() {
  const uint64_t now = settings->clock.nanoseconds();
  const uint64_t due = workDue.load();
  if (now < due || !workDue.compareAndSwap(due, now + kPeriodNanoseconds))
    return;
  if (const uint64_t end = periodEnd.load(); now >= end) {
    periodEnd.store(now + kPeriodNanoseconds);
    if (end == 0)
      return; // The first call only starts the first period.
    // A program that slept through several periods is not made to wait for them again.
    beginPeriod(1 + min<uint64_t>(kIdlePeriods - 1, (now - end) / kPeriodNanoseconds));
  }
  workDue.store(decay(Deadline::soon()) ? periodEnd.load() : now);
}

bool trim() {
  flushThreadCache();
  bool any = settings->supplier && settings->supplier->trim();
  for (Arena *arena = Arena::first(); arena; arena = arena->next())
    any |= arena->trim();
  any |= idleBytes() != 0;
  evictCachedLarge(SIZE_MAX, Deadline::never());
  discardIdleRuns(SIZE_MAX, Deadline::never());
  return any;
}

} // namespace secheap::heap
