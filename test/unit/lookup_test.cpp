// The lookup against a model: a sorted map of the live blocks.
#include "heap_fixture.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace secheap::test {
namespace {

using Model = std::map<uintptr_t, size_t>;

void expectAgreement(const Model &model, uintptr_t address) {
  const auto above = model.upper_bound(address);
  const auto found = above == model.begin() ? model.end() : std::prev(above);
  const bool inBlock = found != model.end() && address <= found->first + found->second;
  const map::Place place = map::describe(address);
  ASSERT_EQ(place.inBlock(), inBlock);
  ASSERT_EQ(map::roomAt(address), place.room());
  if (!inBlock)
    return;
  ASSERT_EQ(place.start, found->first);
  ASSERT_EQ(place.room(), found->first + found->second - address);
}

TEST(Lookup, IsExactAtTheEdgesOfEverySize) {
  for (size_t size = 0; size < heap::kLargeSize + 5000; size++) {
    const uintptr_t block = addressOf(allocate(size));
    ASSERT_EQ(map::roomAt(block), size);
    ASSERT_EQ(map::roomAt(block + size / 2), size - size / 2);
    ASSERT_TRUE(map::describe(block + size).inBlock());
    ASSERT_EQ(map::roomAt(block + size), 0U);
    ASSERT_FALSE(map::describe(block + size + 1).inBlock());
    release(pointerTo(block));
    ASSERT_EQ(map::describe(block).kind, map::Place::Freed);
  }
}

TEST(Lookup, IsExactAtEveryOffset) {
  for (size_t size = 1; size < 3 * kMiB; size += size / 7 + 1) {
    const uintptr_t block = addressOf(allocate(size));
    size_t wrong = 0;
    for (size_t offset = 0; offset <= size; offset++)
      wrong += map::roomAt(block + offset) != size - offset;
    EXPECT_EQ(wrong, 0U) << size;
    release(pointerTo(block));
  }
}

TEST(Lookup, AgreesWithTheModelUnderRandomUse) {
  std::mt19937_64 random(1);
  Model model;
  std::vector<uintptr_t> live;
  for (int step = 0; step < 60000 && !HasFailure(); step++) {
    const size_t size = 1 + random() % (size_t{2} << random() % 20);
    uintptr_t focus = 0;
    if (live.size() < 2000 && random() % 2 == 0) {
      live.push_back(
          focus = addressOf(allocate(size, size_t{16} << (random() % 8 ? 0 : random() % 14))));
      model[focus] = size;
    } else if (!live.empty()) {
      std::swap(live[random() % live.size()], live.back());
      model.erase(focus = live.back());
      if (random() % 2 == 0) {
        model[live.back() = addressOf(reallocate(pointerTo(focus), size))] = size;
      } else {
        release(pointerTo(focus));
        live.pop_back();
      }
    }
    for (const uintptr_t probe : {focus, focus + size, focus - 1, focus + random() % (2 * size)})
      expectAgreement(model, probe);
  }
  for (const uintptr_t block : live)
    release(pointerTo(block));
}

// Its positions do not fit a state, so the quick lookup may understate the room.
TEST(Lookup, NeverOverstatesTheRoomInAHugeBlock) {
  const size_t size = 5 * 1024 * kMiB + 123;
  char *start = allocate(size);
  if (!start)
    GTEST_SKIP() << "the kernel grants no such block";
  const uintptr_t block = addressOf(start);
  for (size_t offset = 0; offset <= size; offset += offset + kMiB < size ? 999983 : 1) {
    ASSERT_EQ(map::describe(block + offset).room(), size - offset);
    ASSERT_LE(map::roomAt(block + offset), size - offset);
    ASSERT_GE(map::roomAt(block + offset), min(size - offset, map::kMostPosition / 4 * 3 - kMiB));
  }
  EXPECT_FALSE(map::Probe(block + size).holds(1));
  release(start);
}

TEST(Lookup, KnowsWhatIsNotOurs) {
  int local = 0;
  const uintptr_t block = addressOf(allocate(8));
  for (const uintptr_t address :
       {uintptr_t{0}, addressOf(&local), UINTPTR_MAX, block | uintptr_t{1} << 50})
    EXPECT_EQ(map::describe(address).kind, map::Place::Foreign);
  release(pointerTo(block));
}

} // namespace
} // namespace secheap::test
