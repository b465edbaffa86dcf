// What is noted of a block beside its size. Each note exists only under the options that need it.
#pragma once

#include "base/atomic.h"

namespace secheap::map {

// The functions that must free a block.
enum class Family : uint8_t { Malloc, New, NewArray };

// A block's marks are one byte: its family, and these.
inline constexpr uint8_t kFamilyMask = 3;
// The program may protect the page that holds the canary, so only the block's own free reads that.
inline constexpr uint8_t kOwnsPages = 4;

// Stacks, as report/ numbers them. 0: not recorded.
struct Origin {
  Atomic<uint32_t> allocated;
  Atomic<uint32_t> freed;
};

} // namespace secheap::map
