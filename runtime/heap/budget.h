// Limits on the time that the heap spends on what the program has not asked for.
#pragma once

#include "heap/settings.h"

namespace secheap::heap {

// Lets work take a share of all time, after a first burst. Its user estimates the cost, so that a
// busy machine changes nothing. All zeroes is a full one, and threads may lose each other's
// charges.
class Budget {
public:
  // The share is one in `divisor`. Whoever overdraws gets nothing for a while.
  bool spend(uint64_t nanoseconds, uint64_t divisor) {
    constexpr uint64_t kSaved = 200'000'000;
    const uint64_t now = settings->clock.nanoseconds();
    const uint64_t paid = max(paidUntil.load(), now - min(now, kSaved));
    if (paid > now)
      return false;
    const uint64_t next = paid + nanoseconds * divisor;
    paidUntil.store(next > now ? max(next, now + kSaved / 4) : next);
    return true;
  }

private:
  Atomic<uint64_t> paidUntil;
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
