// Growth by realloc, the batch API, and frees by the allocating thread or by another.

#include <benchmark/benchmark.h>
#include <secheap.h>

#include <cstdlib>
#include <thread>
#include <vector>

namespace {

void growByRealloc(benchmark::State &state) {
  const size_t limit = state.range(0);
  for (auto _ : state) {
    void *block = nullptr;
    for (size_t size = 16; size <= limit; size += size / 4) {
      block = std::realloc(block, size); // NOLINT(bugprone-suspicious-realloc-usage)
      benchmark::DoNotOptimize(block);
    }
    std::free(block);
  }
}
BENCHMARK(growByRealloc)->ArgName("to")->RangeMultiplier(32)->Range(1 << 10, 1 << 20);

void batchApi(benchmark::State &state) {
  std::vector<void *> blocks(10'000);
  while (state.KeepRunningBatch(static_cast<int64_t>(blocks.size())))
    secheap_free_batch(blocks.data(),
                       secheap_malloc_batch(state.range(0), blocks.size(), blocks.data()));
}
BENCHMARK(batchApi)->ArgName("size")->RangeMultiplier(8)->Range(16, 4096);

// The batch is large enough to hide the start of a thread.
void freeByThread(benchmark::State &state) {
  std::vector<void *> blocks(100'000);
  auto freeAll = [&] {
    for (void *block : blocks)
      std::free(block);
  };
  while (state.KeepRunningBatch(static_cast<int64_t>(blocks.size()))) {
    for (void *&block : blocks)
      block = std::malloc(64);
    if (state.range(0))
      std::thread(freeAll).join();
    else
      freeAll();
  }
}
BENCHMARK(freeByThread)->ArgName("cross")->Arg(0)->Arg(1)->UseRealTime();

} // namespace
