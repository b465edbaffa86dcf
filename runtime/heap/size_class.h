// The slot sizes. Every slot keeps at least one byte after its block, so the classes lie just above
// the round sizes that programs ask for.
#pragma once

#include "map/slot_table.h"

namespace secheap::heap {

using SizeClass = uint32_t;

inline constexpr size_t kMinAlignment = 16;

// clang-format off
inline constexpr uint32_t kSlotSizes[] = {
    16, 32, 48, 64, 80, 96, 112, 128, 144, 160, 176, 192, 208, 224, 240, 256, 272,
    304, 352, 400, 464, 528, 640, 768, 896, 1040,
    1344, 1600, 1856, 2112, 2624, 3136, 3648, 4160, 4416, 5184, 6208, 7232, 8256,
    10304, 12352, 14400, 16448, 20544, 24640, 28736,
    36864, 45056, 53248, 69632, 86016, 102400, 118784, 135168,
    // These serve only requests for a larger alignment.
    512, 1024, 1536, 2048, 3072, 4096, 6144, 8192, 12288, 16384, 20480, 28672,
};
// clang-format on

inline constexpr SizeClass kClassCount = sizeof kSlotSizes / sizeof *kSlotSizes;
inline constexpr SizeClass kNoClass = kClassCount;

// A block of this size or more is a large block.
inline constexpr size_t kLargeSize = 135168;

namespace detail {

// Entry i is the class of the sizes from i * kStep to just under (i + 1) * kStep.
template <size_t kStep, size_t kLimit> struct ClassTable {
  uint8_t classes[kLimit / kStep] = {};

  constexpr ClassTable() {
    uint8_t sizeClass = 0;
    for (size_t i = 0; i < kLimit / kStep; i++) {
      while (kSlotSizes[sizeClass] < (i + 1) * kStep)
        sizeClass++;
      classes[i] = sizeClass;
    }
  }
  constexpr SizeClass operator[](size_t size) const { return classes[size / kStep]; }
};

inline constexpr size_t kFineLimit = 1040;
inline constexpr ClassTable<16, kFineLimit> kFine;
inline constexpr ClassTable<64, kLargeSize> kCoarse;

} // namespace detail

// `size` must be less than kLargeSize.
SECHEAP_INLINE constexpr SizeClass classOf(size_t size) {
  return SECHEAP_LIKELY(size < detail::kFineLimit) ? detail::kFine[size] : detail::kCoarse[size];
}

constexpr bool slotCanHold(size_t slotSize, size_t size) {
  return size < slotSize && slotSize - size <= static_cast<size_t>(map::kMostSlack);
}

// For a block that realloc moves as it grows. One that grows by small steps would pass through
// every class and leave each pool resident, so from a kilobyte on it takes only the powers of two.
constexpr SizeClass grownClassOf(size_t size) {
  if (size < detail::kFineLimit)
    return classOf(size);
  const SizeClass roomy = classOf(min(ceilPowerOfTwo(size - 63), kLargeSize - 1));
  return slotCanHold(kSlotSizes[roomy], size) ? roomy : classOf(size);
}

// The smallest class whose every slot is aligned, or kNoClass. Slabs start on a chunk.
constexpr SizeClass alignedClassOf(size_t size, size_t alignment) {
  if (size >= kLargeSize)
    return kNoClass;
  if ((kSlotSizes[classOf(size)] & (alignment - 1)) == 0)
    return classOf(size);
  SizeClass best = kNoClass;
  for (SizeClass each = 0; each < kClassCount; each++)
    if ((kSlotSizes[each] & (alignment - 1)) == 0 && slotCanHold(kSlotSizes[each], size) &&
        (best == kNoClass || kSlotSizes[each] < kSlotSizes[best]))
      best = each;
  return best;
}

} // namespace secheap::heap
