// Limits on the time that the heap spends on what the program has not asked for.
#pragma once

#include "heap/settings.h"

namespace secheap::heap {

// Lets work take a share of all time, after a first burst. Its user estimates the cost, so that a
// busy machine changes nothing. All zeroes is a full one, and threads may lose each other's
// charges.
template <uint64_t kBurstNanoseconds, uint64_t kOneIn> class Budget {
public:
  // Whoever overdraws gets nothing for a while, and for twice as long each time that it goes on.
  // Otherwise a program that waits for a processor would spend, in each of its turns, the share of
  // all the time that it has waited.
  bool spend(uint64_t nanoseconds) {
    const uint64_t now = settings->clock.nanoseconds();
    const uint64_t until = paidUntil.load();
    if (until > now)
      return false;
    if (now - until >= 2 * kSaved)
      rest.store(0);
    uint64_t next = max(until, now - min(now, kSaved)) + nanoseconds * kOneIn;
    if (next > now) {
      rest.store(clamp(2 * rest.load(), kSaved / 4, 8 * kSaved));
      next = max(next, now + rest.load());
    }
    paidUntil.store(next);
    return true;
  }

private:
  static constexpr uint64_t kSaved = kBurstNanoseconds * kOneIn;

  Atomic<uint64_t> paidUntil;
  Atomic<uint64_t> rest;
};

// Ends housekeeping before its caller would notice a pause.
class Deadline {
public:
  static Deadline soon() { return Deadline(settings->clock.nanoseconds() + 1'500'000); }
  static Deadline never() { return Deadline(UINT64_MAX); }

  bool hasPassed() const { return settings->clock.nanoseconds() > end; }

private:
  explicit Deadline(uint64_t at) : end(at) {}

  uint64_t end;
};

} // namespace secheap::heap
