// What a report says, apart from how it is written.
#pragma once

#include "report/error.h"
#include "report/origins.h"
#include "report/symbolize.h"

namespace secheap::report {

// The block that an error is about.
struct Subject {
  enum State : uint8_t { None, Live, Freed } state;
  uintptr_t start; // 0 if that is no longer known.
  size_t size;     // Of a freed block: 0 if that is no longer known.
};

struct Diagnosis {
  const Error &error;
  const Stack &stack;
  const Origins &origins;
  Subject block;
  Excess excess;
  Text place;
  Text words; // The access, and what is wrong with it.

  // The same in every process that makes this mistake at this place.
  uint64_t id() const;
};

// Reads the map, and no block. The caller has the turn, and the result lasts as long as that.
Diagnosis diagnose(const Error &error, const Stack &stack);

// Reads the map, and needs no turn.
Excess excessOf(const Error &error);

// What the compiler noted of the call. Only `function`, `file` and `line` can be known.
Frame frameOfSite(const abi::Site *site);

} // namespace secheap::report
