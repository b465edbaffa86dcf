#include "heap/slab.h"

#include <gtest/gtest.h>

namespace secheap::heap {
namespace {

TEST(SizeClass, EverySizeGetsTheSmallestSlotWithRoomForACanary) {
  for (size_t size = 0; size < kLargeSize; size++) {
    const SizeClass found = classOf(size);
    ASSERT_TRUE(slotCanHold(kSlotSizes[found], size)) << size;
    ASSERT_TRUE(found == 0 || kSlotSizes[found - 1] <= size) << size;
    ASSERT_EQ(kSlotSizes[found] % kMinAlignment, 0U);
  }
}

TEST(SizeClass, AGrownBlockFitsAndFillsNearlyHalfItsSlot) {
  for (size_t size = 16; size < kLargeSize; size++) {
    const size_t slotSize = kSlotSizes[grownClassOf(size)];
    ASSERT_TRUE(slotCanHold(slotSize, size)) << size;
    ASSERT_LE(slotSize, size * 9 / 4) << size;
  }
}

TEST(SizeClass, PowersOfTwoWasteLittle) {
  for (size_t size = 256; size <= 128 * kKiB; size *= 2)
    EXPECT_LE(kSlotSizes[classOf(size)], size + size / 8) << size;
}

TEST(SizeClass, AlignedSlotsAreAlignedAndLargeEnough) {
  for (size_t alignment = 32; alignment <= 4096; alignment *= 2) {
    for (size_t size = 0; size < kLargeSize; size += 13) {
      const SizeClass found = alignedClassOf(size, alignment);
      ASSERT_NE(found, kNoClass);
      ASSERT_EQ(kSlotSizes[found] % alignment, 0U);
      ASSERT_TRUE(slotCanHold(kSlotSizes[found], size));
    }
  }
}

// To 2 MiB, which is the largest slab with any page size.
TEST(SlotTable, DivisionIsExactForEveryOffset) {
  for (const size_t slotSize : kSlotSizes) {
    ASSERT_LE(slabBytesFor(slotSize), kMostSlabPages * os::pageSize());
    const map::SlotTable table = {{}, 2 * kMiB - 1, map::reciprocalOf(slotSize), {}, {}, 0, 0};
    size_t wrong = 0;
    for (size_t offset = 0; offset < 2 * kMiB; offset++)
      wrong += offset - table.indexOf(offset) * slotSize >= slotSize;
    EXPECT_EQ(wrong, 0U) << slotSize;
  }
}

TEST(Entropy, ThePoolCapLowersOnlyLargerSlots) {
  Options chosen;
  EXPECT_EQ(entropyBitsFor(kSlotSizes[classOf(512)], chosen), 9);
  EXPECT_EQ(entropyBitsFor(kSlotSizes[classOf(1024)], chosen), 8);
  EXPECT_EQ(entropyBitsFor(kSlotSizes[classOf(128 * kKiB)], chosen), 4);
  chosen.entropy_bits = 2;
  EXPECT_EQ(entropyBitsFor(kSlotSizes[classOf(128 * kKiB)], chosen), 2);
  chosen.entropy_bits = 13;
  chosen.pool_kib = 0;
  EXPECT_EQ(entropyBitsFor(kSlotSizes[classOf(128 * kKiB)], chosen), 13);
}

} // namespace
} // namespace secheap::heap
