// The cost of secheap_range against the number of live blocks.

#include <benchmark/benchmark.h>
#include <secheap.h>

#include <cstdlib>
#include <random>
#include <vector>

namespace {

constexpr size_t kBlockSize = 40;

class Blocks {
public:
  explicit Blocks(size_t count) : blocks(count) {
    for (char *&block : blocks)
      block = static_cast<char *>(std::malloc(kBlockSize));
  }
  Blocks(const Blocks &) = delete;
  Blocks &operator=(const Blocks &) = delete;
  ~Blocks() {
    for (char *block : blocks)
      std::free(block);
  }

  // Interior pointers, drawn from all over the heap.
  std::vector<const char *> sample(size_t count) const {
    std::minstd_rand random(1); // NOLINT(bugprone-random-generator-seed): runs must be alike.
    std::vector<const char *> pointers(count);
    for (const char *&pointer : pointers) {
      const char *block = blocks[random() % blocks.size()];
      pointer = block + random() % kBlockSize;
    }
    return pointers;
  }

private:
  std::vector<char *> blocks;
};

// With few pointers this shows the lookup's own cost; with many, its cache misses too.
void range(benchmark::State &state) {
  const Blocks blocks(state.range(0));
  const std::vector<const char *> pointers = blocks.sample(state.range(1));
  while (state.KeepRunningBatch(static_cast<int64_t>(pointers.size())))
    for (const char *pointer : pointers)
      benchmark::DoNotOptimize(secheap_range(pointer));
}
BENCHMARK(range)
    ->ArgNames({"blocks", "pointers"})
    ->ArgsProduct({{1'000, 4'000'000}, {128, 1'000'000}});

} // namespace
