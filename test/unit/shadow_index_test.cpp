// The index of backend=shadow, against a plain map of the same blocks. No block is ever touched.
#include "in_child.h"
#include "shadow/headers.h"
#include "shadow/window.h"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <thread>

namespace secheap::shadow::index {
namespace {

// Blocks lie on both sides of it, where a new leaf begins.
constexpr uintptr_t kMiddle = uintptr_t{5} << 40;

template <class Body> void withIndex(Layout layout, Body body) {
  const auto run = [&] {
    EXPECT_TRUE(reserve());
    start(layout, 0);
    map::otherIndex.value = {describe, roomAt, nullptr};
    body();
    return 0;
  };
  EXPECT_EQ(test::inChild("", run), 0);
}

// Each quick way may refuse a block, but must never take one that overlaps.
enum class Way : uint8_t { Slow, Quick, WindowAlone, WindowShared };

template <bool kIsAlone, class Use> bool withWindow(Use use) {
  return geometry->layout == Layout::Chunked ? use(Window<Layout::Chunked, kIsAlone>{})
                                             : use(Window<Layout::Padded, kIsAlone>{});
}

template <bool kIsAlone> bool addInWindow(const Block &block) {
  return withWindow<kIsAlone>([&](auto window) {
    return block.size <= window.kMostSize && window.open(block.start) &&
           window.add(block.size, block.note);
  });
}

template <bool kIsAlone> bool removeInWindow(uintptr_t start, Block &removed) {
  return withWindow<kIsAlone>([&](auto window) {
    return window.open(start) && window.find(removed) && removed.note != kNoteBits &&
           window.remove(removed);
  });
}

Added addBy(Way way, const Block &block) {
  const bool isSmall = !block.ownsPages && block.size <= kMostSmall && block.note != kNoteBits;
  uintptr_t other = 0;
  const bool isDone =
      isSmall &&
      ((way == Way::Quick && addQuickly(block.start, block.size, block.note, geometry->padding)) ||
       (way == Way::WindowAlone && addInWindow<true>(block)) ||
       (way == Way::WindowShared && addInWindow<false>(block)));
  const Added added = isDone ? Added::Done : add(block, other);
  EXPECT_TRUE(added != Added::Overlaps || (describe(other).start == other && replace(block)));
  return added;
}

bool removeBy(Way way, uintptr_t start, Block &removed) {
  if (SmallBlock small; way == Way::Quick && findSmall(start, geometry->padding, small))
    return removed = small.block, removeQuickly(small);
  return (way == Way::WindowAlone && removeInWindow<true>(start, removed)) ||
         (way == Way::WindowShared && removeInWindow<false>(start, removed)) ||
         remove(start, removed);
}

class Model {
public:
  Model(size_t spread, size_t mostBits) : spread(spread), mostBits(mostBits) {}

  void run() {
    for (int step = 0; step < 20000 && !testing::Test::HasFailure(); step++) {
      random() % 3 != 0 ? addOne() : removeOne();
      resizeOne();
      for (int probe = 0; probe < 8; probe++)
        expectRightAt(nearABlock() + random() % 64 - 32);
    }
    EXPECT_EQ(measure().blocks, live.size());
    while (!live.empty() && !testing::Test::HasFailure())
      removeOne();
    for (uintptr_t at = kMiddle - spread; at < kMiddle + 8 * kMiB; at += kSpanBytes)
      EXPECT_EQ(spanAt(at) ? spanAt(at)->state().holds() : 0, 0U);
  }

private:
  Way anyWay() { return static_cast<Way>(random() % 4); }

  uintptr_t nearABlock() {
    const uintptr_t any = kMiddle - spread + random() % (2 * spread);
    const auto next = live.lower_bound(any);
    if (next == live.end())
      return any;
    const uintptr_t places[] = {any, next->first, next->first + reachOf(next->second),
                                next->first + random() % reachOf(next->second)};
    return places[random() % 4];
  }

  void addOne() {
    Block block = {0, random() % (size_t{2} << random() % mostBits),
                   static_cast<uint32_t>(random() % 8)};
    block.start = alignDown(nearABlock(), kHalf) - (random() % 2 ? 0 : reachOf(block)) +
                  random() % 3 * kHalf - kHalf;
    if (spread >= kMiB && random() % 20 == 0)
      block = {alignDown(block.start, 4096) + kHalf, block.size, 0x2abcd, true};
    const size_t before = live.size();
    for (auto each = live.begin(); each != live.end();) {
      const bool overlaps = each->first < block.start + reachOf(block) &&
                            block.start < each->first + reachOf(each->second);
      each = overlaps ? live.erase(each) : std::next(each);
    }
    ASSERT_EQ(addBy(anyWay(), block), live.size() != before ? Added::Overlaps : Added::Done);
    live[block.start] = block;
  }

  void removeOne() {
    const uintptr_t start = random() % 2 && !live.empty() ? live.begin()->first : nearABlock();
    Block removed = {};
    ASSERT_EQ(removeBy(anyWay(), start, removed), live.count(start) != 0);
    if (const auto node = live.extract(start)) {
      const Block &block = node.mapped();
      EXPECT_EQ(std::tie(removed.size, removed.note, removed.ownsPages),
                std::tie(block.size, block.note, block.ownsPages));
      EXPECT_TRUE(wasRemoved(start));
    }
  }

  void resizeOne() {
    const auto chosen = live.lower_bound(nearABlock());
    SmallBlock small;
    if (chosen == live.end() || !findSmall(chosen->first, geometry->padding, small))
      return;
    const size_t size = small.block.size + random() % 32 - min(small.block.size, kHalf);
    if (keepsReach(small, size, geometry->padding) && resizeQuickly(small, size))
      chosen->second.size = size;
  }

  void expectRightAt(uintptr_t address) const {
    const Place place = describe(address);
    const auto before = std::make_reverse_iterator(live.upper_bound(address));
    if (before != live.rend() && address - before->first < reachOf(before->second)) {
      ASSERT_EQ(place.kind, Place::Live);
      ASSERT_EQ(place.start, before->first);
      ASSERT_EQ(place.size, before->second.size);
      ASSERT_EQ(roomAt(address), place.room());
    } else {
      ASSERT_NE(place.kind, Place::Live);
      ASSERT_TRUE(roomAt(address) == place.room() || roomAt(address) == 0 || !spanAt(address));
    }
    const size_t room = roomAt(address);
    ASSERT_EQ(map::other::roomAt(address), room);
    ASSERT_TRUE(map::other::hasRoom(address, room));
    ASSERT_TRUE(room == kUnbounded || !map::other::hasRoom(address, room + 1));
  }

  const size_t spread;
  const size_t mostBits;
  std::mt19937_64 random{1}; // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  std::map<uintptr_t, Block> live;
};

TEST(ShadowIndex, FollowsAModel) {
  for (const Layout layout : {Layout::Chunked, Layout::Padded}) {
    withIndex(layout, [] { Model(4 * kKiB, 8).run(); });
    withIndex(layout, [] { Model(128 * kKiB, 13).run(); });
    withIndex(layout, [] { Model(2 * kMiB, 19).run(); });
  }
}

// The second block starts in the granule where the first ends.
TEST(ShadowIndex, NeighboursNeverSeeEachOtherHalfWritten) {
  withIndex(Layout::Chunked, [] {
    const auto churn = [](Block block) {
      for (unsigned step = 0; step < 300000; step++) {
        ASSERT_EQ(addBy(step % 2   ? Way::Slow
                        : step % 4 ? Way::Quick
                                   : Way::WindowShared,
                        block),
                  Added::Done);
        ASSERT_EQ(roomAt(block.start + block.size - 1), 1U);
        ASSERT_TRUE(removeBy(step % 3 ? Way::Quick : Way::WindowShared, block.start, block));
      }
    };
    std::thread other(churn, Block{kMiddle + 64, 40});
    churn({kMiddle + 64 + 48, 100});
    other.join();
  });
}

TEST(ShadowIndex, AHugeBlockTakesTwoPages) {
  withIndex(Layout::Chunked, [] {
    const Block huge = {kMiddle + kHalf, (size_t{20} << 30) + 20000, 0, true};
    ASSERT_EQ(addBy(Way::Slow, huge), Added::Done);
    EXPECT_EQ(entryPagesInUse(), 2U);
    EXPECT_EQ(roomAt(huge.start + huge.size / 2), huge.size / 2);
    EXPECT_EQ(addBy(Way::WindowAlone, {huge.start + kMiB + 64, 8}), Added::Overlaps);
  });
}

TEST(ShadowIndex, ABlockThatFillsItsMappingLeavesTheNextAlone) {
  withIndex(Layout::Chunked, [] {
    constexpr size_t kPage = 4096;
    alignas(kPage) static char pages[2 * kPage];
    for (const uintptr_t page : {addressOf(pages), addressOf(pages) + kPage}) {
      pointerTo<glibc::Chunk>(page)->head.store(kPage | glibc::Chunk::kMapped);
      EXPECT_EQ(addBy(Way::Slow, glibc::describeChunk(page + kHalf, kPage - kHalf)), Added::Done);
    }
    EXPECT_EQ(describe(addressOf(pages) + 2 * kPage).kind, Place::Foreign);
  });
}

} // namespace
} // namespace secheap::shadow::index
