// How many draws of a lane wait for the client. Each costs memory, and too few make the client wake
// the server and wait for it. So the number follows the lane's speed.
#pragma once

#include "base/bits.h"

namespace secheap::server {

// All zeroes is a slow one. Damage to it costs only time or memory.
class Pace {
public:
  static constexpr uint32_t kMostDepth = 512;

  // `next` counts the lane's draws. `now` leaves out the time that the server has cost, so that a
  // lane does not look slow for having waited.
  uint32_t depthAt(uint32_t next, uint64_t now, size_t slotSize) {
    const uint32_t least = clamp<uint32_t>(kLeastBytes / slotSize, kLeastDepth, kMostDepth);
    const uint32_t most = clamp<uint32_t>(kMostBytes / slotSize, kMostOfLargest, kMostDepth);
    depth = clamp<uint32_t>(depth, least, most);
    idlePeriods = 0;
    // Over enough draws that a short burst changes nothing.
    if (const uint32_t drawn = next - from; drawn >= max<uint32_t>(2 * depth, kLeastSample)) {
      const uint64_t lasts = (now - since) / drawn * depth;
      if (lasts < kLeastNanoseconds)
        depth = min<uint32_t>(2 * depth, most);
      else if (lasts > 4 * kLeastNanoseconds)
        depth = max<uint32_t>(depth / 2, least);
      from = next;
      since = now;
    }
    return depth;
  }

  // Returns how many decay periods have ended since the lane last asked for draws.
  uint32_t endPeriod() { return idlePeriods += idlePeriods != UINT16_MAX; }

  void slowDown() { depth = 0; }

private:
  static constexpr size_t kLeastBytes = 32 * kKiB;
  static constexpr size_t kMostBytes = 512 * kKiB;
  static constexpr uint32_t kLeastDepth = 8;
  static constexpr uint32_t kMostOfLargest = 128;
  static constexpr uint32_t kLeastSample = 32;
  // The waiting draws should last several times as long as the server takes to wake.
  static constexpr uint64_t kLeastNanoseconds = 500'000;

  uint64_t since;
  uint32_t from;
  uint16_t depth;
  uint16_t idlePeriods;
};

} // namespace secheap::server
