// How many errors this process has met. A forked child starts again from zero.
#pragma once

#include "base/atomic.h"
#include "os/sealed.h"
#include "report/kind.h"

namespace secheap::report {

struct Counts {
  Atomic<uint64_t> errors[kKinds]; // Repeats too, but none that was suppressed.
  Atomic<uint64_t> reports;        // Those that were written out.
};
extern SECHEAP_HIDDEN Counts counts;

// A usable line of the suppressions file.
struct LineCount {
  Text line;
  size_t number;
  Atomic<uint64_t> hits;
};
struct LineCounts {
  LineCount *first;
  size_t count;
};
extern SECHEAP_HIDDEN os::Sealed<LineCounts> suppressionLines;

// In a forked child.
void resetCounts();

} // namespace secheap::report
