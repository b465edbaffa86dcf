#include "heap/slab.h"

#include <gtest/gtest.h>

namespace secheap::heap {
namespace {

TEST(SizeClass, EverySizeGetsTheSmallestSlotWithRoomForACanary) {
  for (size_t size = 0; size < kLargeSize; size++) {
    const SizeClass found = classOf(size);
    ASSERT_TRUE(size < kSlotSizes[found]) << size;
    ASSERT_TRUE(found == 0 || kSlotSizes[found - 1] <= size) << size;
    ASSERT_EQ(kSlotSizes[found] % kMinAlignment, 0U);
  }
}

TEST(SizeClass, AGrownBlockFitsAndFillsNearlyHalfItsSlot) {
  for (size_t size = 16; size < kLargeSize; size++) {
    const size_t slotSize = kSlotSizes[grownClassOf(size)];
    ASSERT_TRUE(size < slotSize) << size;
    ASSERT_LE(slotSize, size * 9 / 4) << size;
  }
}

TEST(SizeClass, PowersOfTwoWasteLittle) {
  for (size_t size = 256; size <= 128 * kKiB; size *= 2)
    EXPECT_LE(kSlotSizes[classOf(size)], size + size / 8) << size;
}

TEST(SizeClass, AlignedSlotsAreAlignedAndLargeEnough) {
  for (size_t alignment = 32; alignment <= 4096; alignment *= 2) {
    for (size_t size = 0; size < 128 * kKiB; size += 13) {
      const SizeClass found = alignedClassOf(size, alignment);
      ASSERT_NE(found, kNoClass);
      ASSERT_EQ(kSlotSizes[found] % alignment, 0U);
      ASSERT_TRUE(size < kSlotSizes[found]);
    }
  }
}

// In the largest slab that any page size gives the class.
TEST(SlotTable, DivisionIsExactForEveryOffset) {
  for (const size_t slotSize : kSlotSizes) {
    ASSERT_LE(slabBytesFor(slotSize), kMostSlabPages * os::pageSize());
    const uint64_t magic = map::magicFor(slotSize);
    size_t wrong = 0;
    for (size_t offset = 0; offset < slabBytesFor(slotSize, 64 * kKiB); offset++) {
      const uint64_t product = (slotSize + offset) * magic;
      wrong += product >> map::kMagicShift != 1 + offset / slotSize;
      wrong += (product % (uint64_t{1} << map::kMagicShift) < magic) != (offset % slotSize == 0);
    }
    EXPECT_EQ(wrong, 0U) << slotSize;
  }
}

TEST(Entropy, ThePoolCapLowersOnlyLargerSlots) {
  Options chosen;
  EXPECT_EQ(entropyFor(kSlotSizes[classOf(512)], chosen).bits, 9U);
  EXPECT_EQ(entropyFor(kSlotSizes[classOf(1024)], chosen).bits, 8U);
  EXPECT_EQ(entropyFor(kSlotSizes[classOf(128 * kKiB)], chosen).bits, 4U);
  chosen.entropy_bits = 2;
  EXPECT_EQ(entropyFor(kSlotSizes[classOf(128 * kKiB)], chosen).bits, 2U);
  chosen.entropy_bits = 13;
  chosen.pool_kib = 0;
  EXPECT_EQ(entropyFor(kSlotSizes[classOf(128 * kKiB)], chosen).bits, 13U);
}

} // namespace
} // namespace secheap::heap
