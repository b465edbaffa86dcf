// The heap against the model, with its invariants asserted.
#include "heap_fixture.h"
#include "in_child.h"
#include "model_heap.h"

namespace secheap::test {
namespace {

class Model : public testing::TestWithParam<const char *> {};

void expectEmptyHeap() {
  heap::trim();
  const heap::Usage usage = heap::measureUsage();
  EXPECT_EQ(usage.smallBlocks + usage.largeBlocks, 0U);
  EXPECT_EQ(usage.idleBytes, 0U);
}

TEST_P(Model, HoldsAsTheHeapGrowsAndShrinks) {
  EXPECT_EQ(0, inChild(GetParam(), [] {
              ModelHeap small(1, 10, false);
              ModelHeap any(2, 20, false);
              for (int round = 0; round < 3; round++) {
                small.run(30000, 8000);
                any.run(4000, 500);
                small.run(20000, 10);
              }
              small.releaseAll();
              any.releaseAll();
              expectEmptyHeap();
              return 0;
            }));
}

TEST_P(Model, HoldsWhenLargeBlocksArePacked) {
  EXPECT_EQ(0, inChild(GetParam(), [] {
              std::vector<char *> ballast(1600);
              for (char *&block : ballast)
                block = allocate(heap::kLargeSize);
              ModelHeap model(3, 20, false);
              model.run(6000, 300);
              model.releaseAll();
              for (char *block : ballast)
                release(block);
              expectEmptyHeap();
              return 0;
            }));
}

INSTANTIATE_TEST_SUITE_P(Options, Model,
                         testing::Values("", "profile=fast", "profile=strict", "entropy_bits=0",
                                         "guard_percent=50:guard_method=mprotect"));

} // namespace
} // namespace secheap::test
