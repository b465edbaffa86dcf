// malloc and free alone. Preload another allocator to measure it instead.

#include <benchmark/benchmark.h>

#include <cstdlib>
#include <random>
#include <vector>

namespace {

void *allocate(size_t size) {
  void *block = std::malloc(size);
  benchmark::DoNotOptimize(block);
  return block;
}

void freeAtOnce(benchmark::State &state) {
  const size_t size = state.range(0);
  for (auto _ : state)
    std::free(allocate(size));
}
BENCHMARK(freeAtOnce)->ArgName("size")->RangeMultiplier(8)->Range(16, 1 << 20);

void freeInBatches(benchmark::State &state) {
  const size_t size = state.range(0);
  std::vector<void *> blocks(10'000);
  while (state.KeepRunningBatch(static_cast<int64_t>(blocks.size()))) {
    for (void *&block : blocks)
      block = allocate(size);
    for (void *block : blocks)
      std::free(block);
  }
}
BENCHMARK(freeInBatches)->ArgName("size")->RangeMultiplier(8)->Range(16, 4096);

// A steady heap of mixed sizes, in which blocks die in no particular order.
void replaceAtRandom(benchmark::State &state) {
  constexpr size_t kMaxSize = 512;
  std::minstd_rand random(1); // NOLINT(bugprone-random-generator-seed): runs must be alike.
  std::vector<void *> blocks(state.range(0));
  for (void *&block : blocks)
    block = allocate(random() % kMaxSize);
  for (auto _ : state) {
    void *&block = blocks[random() & (blocks.size() - 1)];
    std::free(block);
    block = allocate(random() % kMaxSize);
  }
  for (void *block : blocks)
    std::free(block);
}
BENCHMARK(replaceAtRandom)->ArgName("live")->Arg(1 << 10)->Arg(1 << 18);

} // namespace
