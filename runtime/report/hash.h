// The hash by which errors, places and stacks are told apart. It needs no key.
#pragma once

#include "base/text.h"

namespace secheap::report {

constexpr uint64_t mixIn(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

constexpr uint64_t mixIn(uint64_t hash, Text text) {
  for (const char each : text)
    hash = mixIn(hash, static_cast<unsigned char>(each));
  return hash;
}

} // namespace secheap::report
