// The rule of placement, over slabs that are nothing but their record.
#include "heap/pool.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <set>
#include <vector>

namespace secheap::heap {
namespace {

enum class Is : uint8_t { Fresh, Free, Drawn, Out, Unusable };

struct MockSlab {
  static constexpr size_t kSlots = 3 * map::kScanWidth;
  using Slot = Is *;

  struct View {
    Is *states;
    Is wanted;
    size_t count = kSlots;

    uint64_t maskAt(size_t first) const {
      uint64_t mask = 0;
      for (size_t bit = 0; bit < map::kScanWidth; bit++)
        mask |= uint64_t{states[first + bit] == wanted} << bit;
      return mask;
    }
    void take(size_t index) const {
      EXPECT_EQ(states[index], wanted);
      states[index] = Is::Drawn;
    }
    Slot at(size_t index) const { return states + index; }
  };

  View slots(bool fresh) { return {states, fresh ? Is::Fresh : Is::Free}; }
  void noteTaken(size_t count, bool /*fresh*/) { taken += count; }
  bool endScan() const { return count(Is::Free) != 0; }

  size_t count(Is state) const { return std::count(states, states + kSlots, state); }
  bool holds(Slot slot) const { return addressOf(slot) - addressOf(states) < kSlots; }

  Is states[kSlots] = {};
  Link<MockSlab> inUsed = {};
  Link<MockSlab> inFresh = {};
  Listing listing = {};
  size_t taken = 0;
};
using Slot = MockSlab::Slot;

class Placement : public testing::TestWithParam<Entropy> {
protected:
  static constexpr uint8_t kBeyond = 0xa5;

  Placement() {
    std::fill(memory.begin(), memory.end() - kMargin, 0);
    pool.start(GetParam());
    random.seed({});
  }
  ~Placement() override {
    EXPECT_EQ(std::count(memory.end() - kMargin, memory.end(), kBeyond), kMargin);
  }

  static size_t places() { return size_t{1} << GetParam().bits; }

  void addSlab() {
    MockSlab &slab = slabs.emplace_back();
    for (Is &state : slab.states)
      state = random.below(8) == 0 ? Is::Unusable : Is::Fresh;
    pool.addFresh(slab);
  }

  // Fewer than `wanted` only if it may not add slabs.
  std::vector<Slot> draw(size_t wanted, bool mayGrow = true) {
    std::vector<Slot> drawn(wanted);
    size_t made = 0;
    while ((made += pool.draw(drawn.data() + made, wanted - made, random)) < wanted && mayGrow)
      addSlab();
    drawn.resize(made);
    for (Slot slot : drawn)
      leave(slot, Is::Out);
    return drawn;
  }

  void release(Slot slot) {
    *slot = Is::Free;
    if (MockSlab &slab = slabOf(slot); !slab.listing.isInUsed)
      pool.addUsed(slab);
  }

  // A slot that left twice would no longer be drawn.
  void leave(Slot slot, Is next) {
    EXPECT_EQ(*slot, Is::Drawn);
    *slot = next;
    leavers++;
  }

  void drain() {
    pool.drain([&](Slot slot) {
      leave(slot, Is::Out);
      release(slot);
    });
  }

  MockSlab &slabOf(Slot slot) {
    return *std::find_if(slabs.begin(), slabs.end(),
                         [&](const MockSlab &slab) { return slab.holds(slot); });
  }

  size_t count(Is state) const {
    size_t total = 0;
    for (const MockSlab &slab : slabs)
      total += slab.count(state);
    return total;
  }

  static constexpr ptrdiff_t kMargin = 64;
  std::vector<uint8_t> memory =
      std::vector<uint8_t>(Pool<MockSlab>::bytesFor(GetParam()) + kMargin, kBeyond);
  Pool<MockSlab> &pool = *reinterpret_cast<Pool<MockSlab> *>(memory.data());
  std::deque<MockSlab> slabs;
  Random random;
  size_t leavers = 0;
};

TEST_P(Placement, NoSlotIsDrawnTwiceOrLost) {
  std::vector<Slot> out;
  for (int step = 0; step < 2000 && !HasFailure(); step++) {
    for (Slot slot : draw(1 + random.below(64)))
      out.push_back(slot);
    for (size_t frees = random.below(step % 200 < 100 ? 50 : 80); frees != 0 && !out.empty();
         frees--) {
      std::swap(out[random.below(out.size())], out.back());
      release(out.back());
      out.pop_back();
    }
    if (random.below(100) == 0) {
      drain();
      ASSERT_EQ(count(Is::Drawn), 0U);
    }
  }
  while (!draw(64, false).empty()) {
  }
  EXPECT_EQ(count(Is::Free) + count(Is::Fresh), 0U);
  size_t taken = 0;
  for (const MockSlab &slab : slabs)
    taken += slab.taken;
  EXPECT_EQ(taken, leavers + count(Is::Drawn));
}

TEST_P(Placement, ItDrawsNothingRatherThanFromFewerPlaces) {
  EXPECT_EQ(pool.shortfall(), places() * GetParam().slots);
  while (draw(1, false).empty())
    addSlab();
  EXPECT_EQ(pool.shortfall(), 0U);
  while (!draw(7, false).empty()) {
  }
  EXPECT_GE(count(Is::Drawn), places());
  EXPECT_LE(count(Is::Drawn), places() * GetParam().slots);
}

TEST_P(Placement, UsedSlotsComeBeforeFreshOnes) {
  std::vector<Slot> out;
  for (int batch = 0; batch < 100; batch++)
    for (Slot slot : draw(64))
      out.push_back(slot);
  addSlab();
  for (Slot slot : out)
    release(slot);
  const size_t fresh = count(Is::Fresh);
  for (int batch = 0; batch < 20; batch++)
    draw(64);
  EXPECT_EQ(count(Is::Fresh), fresh);
}

TEST_P(Placement, ADrainMayRemoveEachSlabAfterItsLastSlot) {
  for (Slot slot : draw(5))
    release(slot);
  pool.drain([&](Slot slot) {
    leave(slot, Is::Out);
    if (MockSlab &slab = slabOf(slot); slab.count(Is::Drawn) == 0) {
      pool.remove(slab);
      std::fill_n(slab.states, MockSlab::kSlots, Is::Unusable);
    }
  });
  EXPECT_EQ(count(Is::Drawn), 0U);
  EXPECT_EQ(pool.shortfall(), places() * GetParam().slots);
  EXPECT_EQ(draw(64).size(), 64U);
}

// After each drain the same slots fill the same places, so only the choice differs.
TEST_P(Placement, TheFirstDrawCanBeAnyPlace) {
  draw(1);
  std::set<Slot> seen;
  for (size_t trial = 0; trial < 12 * places(); trial++) {
    pool.drain([](Slot) {});
    for (MockSlab &slab : slabs) {
      pool.remove(slab);
      std::fill_n(slab.states, MockSlab::kSlots, Is::Free);
      pool.addUsed(slab);
    }
    seen.insert(draw(1).front());
  }
  EXPECT_GE(seen.size(), places());
}

INSTANTIATE_TEST_SUITE_P(Pool, Placement,
                         testing::Values(Entropy{0, 1}, Entropy{4, 1}, Entropy{9, 1}, Entropy{0, 2},
                                         Entropy{4, 51}, Entropy{2, 256}),
                         [](const testing::TestParamInfo<Entropy> &each) {
                           return std::to_string(each.param.bits) + "Bits" +
                                  std::to_string(each.param.slots) + "Slots";
                         });

} // namespace
} // namespace secheap::heap
