// Each system call fails in turn. The heap may refuse a request or lose a guard, but it never
// crashes, loses memory or mixes up blocks, and it works again when the kernel does.
#include "heap/guards.h"
#include "heap_fixture.h"
#include "in_child.h"
#include "map/metadata.h"
#include "model_heap.h"
#include "test_kernel.h"

#include <sys/syscall.h>

namespace secheap::test {
namespace {

constexpr int kNothingFailed = 1;

int runWithFault(long call, size_t first, size_t last, bool packed) {
  std::vector<char *> ballast(packed ? 1540 : 0);
  for (char *&block : ballast)
    block = allocate(heap::kLargeSize);
  kernel.failingCall = call;
  kernel.firstFailing = first;
  kernel.lastFailing = last;
  ModelHeap model(first, 21, true);
  model.run(200, 15);
  heap::trim();
  model.releaseAll();
  kernel.failingCall = -1;

  ModelHeap afterwards(0, 19, false);
  afterwards.run(30, 10);
  afterwards.releaseAll();
  for (char *block : ballast)
    release(block);
  const heap::Usage usage = heap::measureUsage();
  EXPECT_EQ(usage.smallBlocks + usage.largeBlocks, 0U);
  // All that is mapped is on record, apart from the secrets' six pages and the mark of a lapse.
  // Only a refused munmap may leave addresses behind.
  const auto recorded = static_cast<ptrdiff_t>(usage.mappedBytes + map::metadataMappedBytes());
  if (call != SYS_munmap)
    EXPECT_NEAR(kernel.mappedBytes - recorded, 3.5 * os::pageSize(), 3.5 * os::pageSize());
  return kernel.failures == 0 ? kNothingFailed : 0;
}

struct Fault {
  const char *name;
  long call;
};

class Faults : public testing::TestWithParam<Fault> {
protected:
  // Every one of the first turns, which start-up takes, and then ever fewer.
  static void failEachTurn(const char *chosenOptions, bool forGood, bool packed) {
    size_t turn = 0;
    for (;; turn += packed ? 1 + turn : 1 + turn / 8) {
      const int result = inChild(chosenOptions, [&] {
        return runWithFault(GetParam().call, turn, forGood ? SIZE_MAX : turn, packed);
      });
      if (result == kNothingFailed)
        break;
      ASSERT_EQ(result, 0) << "at turn " << turn;
    }
    EXPECT_TRUE(packed || turn > 0) << "the call was never made";
  }
};

TEST_P(Faults, Once) { failEachTurn("", false, false); }
TEST_P(Faults, FromThenOn) { failEachTurn("", true, false); }
TEST_P(Faults, WithoutMarkers) { failEachTurn("guard_method=mprotect", true, false); }
TEST_P(Faults, WhenPacked) { failEachTurn("", true, true); }

INSTANTIATE_TEST_SUITE_P(Calls, Faults,
                         testing::Values(Fault{"mmap", SYS_mmap}, Fault{"munmap", SYS_munmap},
                                         Fault{"mprotect", SYS_mprotect},
                                         Fault{"mremap", SYS_mremap}, Fault{"madvise", SYS_madvise},
                                         Fault{"getrandom", SYS_getrandom},
                                         Fault{"sched_getaffinity", SYS_sched_getaffinity}),
                         [](const auto &each) { return each.param.name; });

} // namespace
} // namespace secheap::test
