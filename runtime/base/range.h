// A range of addresses.
#pragma once

#include "base/compiler.h"

namespace secheap {

struct Range {
  uintptr_t low, high;

  bool holds(uintptr_t address) const { return address - low < high - low; }
  size_t bytes() const { return high - low; }
};

} // namespace secheap
