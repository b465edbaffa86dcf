// A range of addresses.
#pragma once

#include "base/compiler.h"

namespace secheap {

struct Range {
  uintptr_t low, high;

  bool holds(uintptr_t address) const { return address - low < high - low; }
  bool meets(Range other) const { return low < other.high && other.low < high; }
  size_t bytes() const { return high - low; }
};

} // namespace secheap
