// The slot sizes. Every slot keeps at least one byte after its block, so the classes lie just above
// the round sizes that programs ask for.
#pragma once

#include "map/state_scan.h"
#include "os/memory.h"

namespace secheap::heap {

using SizeClass = uint32_t;

inline constexpr size_t kMinAlignment = 16;

// clang-format off
inline constexpr uint32_t kSlotSizes[] = {
    16, 32, 48, 64, 80, 96, 112, 128, 144, 160, 176, 192, 208, 224, 240, 256, 272,
    304, 352, 400, 464, 528, 640, 768, 896, 1040,
    1344, 1600, 1856, 2112, 2624, 3136, 3648, 4160, 4416, 5184, 6208, 7232, 8256,
    10304, 12352, 14400,
    // Medium slots. What a block leaves of one takes no memory, and each class costs a pool.
    16448, 24640, 32832, 49216, 65664, 98368, 135232,
    // These serve only requests for a larger alignment.
    512, 1024, 1536, 2048, 3072, 4096, 6144, 8192, 12288, 16384, 24576, 36864, 73728, 131072,
};
// clang-format on

inline constexpr SizeClass kClassCount = sizeof kSlotSizes / sizeof *kSlotSizes;
inline constexpr SizeClass kNoClass = kClassCount;

// A pool of slots this large would keep megabytes resident for a few blocks, so free ones give
// their pages back.
inline constexpr size_t kLeastMedium = 16 * kKiB;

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

// Freed blocks of up to this size are wiped by default. Only slots up to kMostWipedSlot and those
// for larger alignments ever hold one.
inline constexpr size_t kMostWipedBlock = kKiB;
inline constexpr size_t kMostWipedSlot = kSlotSizes[classOf(kMostWipedBlock)];

constexpr bool isForAlignment(SizeClass sizeClass) { return sizeClass > classOf(kLargeSize - 1); }
constexpr bool mayHoldWiped(SizeClass sizeClass) {
  return kSlotSizes[sizeClass] <= kMostWipedSlot || isForAlignment(sizeClass);
}

// A pool costs more memory than a few blocks do. So a class draws from the pool of the next power
// of two until it has enough blocks to be worth its own. Both have the same entropy.
constexpr SizeClass sharedClassOf(SizeClass sizeClass) {
  const size_t nominal = max<size_t>(ceilPowerOfTwo(kSlotSizes[sizeClass] * 31 / 32 - 15), 64);
  return isForAlignment(sizeClass) ? sizeClass : classOf(min(nominal, kLargeSize - 1));
}

// For a block that realloc moves as it grows. One that grows by small steps would pass through
// every class and leave each pool resident, so from a kilobyte on it takes only the powers of two.
constexpr SizeClass grownClassOf(size_t size) {
  return classOf(
      size < detail::kFineLimit ? size : clamp(ceilPowerOfTwo(size - 63), size, kLargeSize - 1));
}

// The smallest class whose every slot is aligned, or kNoClass. Slabs are aligned to their size.
constexpr SizeClass alignedClassOf(size_t size, size_t alignment) {
  if (size >= kLargeSize)
    return kNoClass;
  if ((kSlotSizes[classOf(size)] & (alignment - 1)) == 0)
    return classOf(size);
  SizeClass best = kNoClass;
  for (SizeClass each = 0; each < kClassCount; each++)
    if ((kSlotSizes[each] & (alignment - 1)) == 0 && size < kSlotSizes[each] &&
        (size >= kMostWipedSlot || mayHoldWiped(each)) &&
        (best == kNoClass || kSlotSizes[each] < kSlotSizes[best]))
      best = each;
  return best;
}

// Enough pages and slots that the last guard and the tail waste little.
constexpr size_t slabBytesFor(size_t slotSize, size_t pageSize = os::pageSize()) {
  return ceilPowerOfTwo(max(16 * pageSize, (slotSize < kLeastMedium ? 28 : 14) * slotSize));
}

// Whole scans' worth, and enough for any offset in the slab.
inline size_t slotCountFor(size_t slotSize) {
  return alignUp((slabBytesFor(slotSize) - 1) / slotSize + 1, map::kScanWidth);
}

static_assert([] {
  for (SizeClass each = 0; each < kClassCount; each++)
    if (kSlotSizes[sharedClassOf(each)] < kSlotSizes[each] ||
        sharedClassOf(sharedClassOf(each)) != sharedClassOf(each))
      return false;
  return true;
}());
static_assert([] {
  for (const size_t slotSize : kSlotSizes)
    if (!map::dividesExactly(slotSize, slabBytesFor(slotSize, 64 * kKiB)))
      return false;
  return true;
}());

} // namespace secheap::heap
