// Does memory stay flat while sizes change, threads come and go, and blocks change hands?
// Every round asks for the same amounts, so a late round should cost what an early one did.
#include "harness.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <iterator>
#include <random>
#include <thread>
#include <vector>

namespace {

// A round has a phase for each of these. Its blocks take from a quarter of that size to all of it.
constexpr size_t kPhaseSizes[] = {64, 8192, 256, 1 << 20, 1024, 131072, 128, 32768, 2048};
constexpr size_t kMostBlocks = 200000;
// These outlive many phases, and so pin slabs of sizes that have gone out of use.
constexpr size_t kSurvivors = 1024;
constexpr size_t kLargestSurvivor = 8192;
constexpr size_t kSurvivorsPerPhase = 64;
constexpr size_t kLeastRounds = 8;

size_t seconds = 600;
size_t threadCount = 16;
size_t liveMiB = 64;
size_t capMiB = 4096;
size_t growthPercent = 10;

std::atomic<void *> blocks[kMostBlocks];
std::atomic<void *> survivors[kSurvivors];

void churn(size_t largest, size_t count, size_t thread, size_t seed) {
  std::mt19937_64 random(seed);
  auto anySize = [&] { return largest / 4 + random() % (largest - largest / 4); };
  for (size_t step = thread; step < 4 * count; step += threadCount) {
    const size_t size = anySize();
    std::atomic<void *> &place = blocks[random() % count];
    void *block = nullptr;
    switch (random() % 8) {
    case 0:
      block = std::calloc(1, size);
      break;
    case 1:
      block = std::realloc(place.exchange(nullptr), size);
      break;
    default:
      block = std::malloc(size);
    }
    std::free(place.exchange(load::touch(block, size)));
  }
  if (largest > kLargestSurvivor)
    return;
  for (size_t step = thread; step < kSurvivorsPerPhase; step += threadCount) {
    const size_t size = anySize();
    std::free(survivors[random() % kSurvivors].exchange(load::touch(std::malloc(size), size)));
  }
}

void runPhase(size_t largest) {
  static size_t seed = 0;
  const size_t count = std::clamp<size_t>(liveMiB * load::kMiB / largest * 8 / 5, 1, kMostBlocks);
  for (size_t index = count; index < kMostBlocks; index++)
    std::free(blocks[index].exchange(nullptr));
  std::vector<std::thread> threads;
  threads.reserve(threadCount);
  for (size_t thread = 0; thread < threadCount; thread++)
    threads.emplace_back(churn, largest, count, thread, seed++);
  for (std::thread &thread : threads)
    thread.join();
}

double countMappings() {
  std::ifstream maps("/proc/self/maps");
  return static_cast<double>(std::count(std::istreambuf_iterator<char>(maps), {}, '\n'));
}

struct Gauge {
  const char *name;
  double (*read)();
  std::vector<double> peaks; // One for each round.

  double meanOfQuarter(size_t quarter) const {
    const size_t first = peaks.size() * quarter / 4;
    const size_t end = peaks.size() * (quarter + 1) / 4;
    double sum = 0;
    for (size_t round = first; round < end; round++)
      sum += peaks[round];
    return sum / static_cast<double>(end - first);
  }

  // The first quarter is the warm-up.
  bool reportFlat() const {
    const double growth = 100 * (meanOfQuarter(3) / meanOfQuarter(1) - 1);
    std::printf("%-14s by quarter: %7.1f %7.1f %7.1f %7.1f   second to last: %+.1f%%\n", name,
                meanOfQuarter(0), meanOfQuarter(1), meanOfQuarter(2), meanOfQuarter(3), growth);
    return growth <= static_cast<double>(growthPercent);
  }
};

void runRound(std::vector<Gauge> &gauges) {
  for (Gauge &gauge : gauges)
    gauge.peaks.push_back(0);
  for (const size_t largest : kPhaseSizes) {
    runPhase(largest);
    for (Gauge &gauge : gauges)
      gauge.peaks.back() = std::max(gauge.peaks.back(), gauge.read());
  }
  std::printf("round %zu:", gauges.front().peaks.size());
  for (const Gauge &gauge : gauges)
    std::printf("  %.0f %s", gauge.peaks.back(), gauge.name);
  std::puts("");
  std::fflush(stdout);
}

} // namespace

int main(int argc, char **argv) {
  load::parseFlags(argc, argv,
                   {{"seconds", &seconds, "how long to run, if 8 rounds take less"},
                    {"threads", &threadCount, "threads in each phase"},
                    {"live-mib", &liveMiB, "bytes that a phase keeps live"},
                    {"cap-mib", &capMiB, "cap on address space"},
                    {"growth-percent", &growthPercent, "growth that still counts as flat"}});
  constexpr size_t kGraceSeconds = 120;
  load::setCaps(capMiB, seconds + kGraceSeconds);
  std::vector<Gauge> gauges = {{"MiB resident", [] { return load::statusMiB("VmRSS:"); }, {}},
                               {"MiB mapped", [] { return load::statusMiB("VmSize:"); }, {}},
                               {"mappings", countMappings, {}}};
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(seconds);
  for (size_t round = 0; round < kLeastRounds || std::chrono::steady_clock::now() < end; round++)
    runRound(gauges);
  bool flat = true;
  for (const Gauge &gauge : gauges)
    flat &= gauge.reportFlat();
  std::puts(flat ? "PASS: memory is flat" : "FAIL: memory grows");
  return flat ? load::kPassed : load::kFailed;
}
