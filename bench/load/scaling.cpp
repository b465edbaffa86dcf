// Do ten times the blocks cost at most ten times the time and the memory?
// Each trial is a process that allocates its blocks, replaces each once, and frees them all.
#include "harness.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <sys/wait.h>
#include <vector>

namespace {

struct Shape {
  const char *name;
  size_t least;
  size_t most;
  size_t blocks; // In the smaller trial.
};

constexpr Shape kShapes[] = {{"16 to 256 B", 16, 256, 500000},
                             {"1 to 16 KiB", 1024, 16384, 10000},
                             {"136 to 256 KiB", 139264, 262144, 400}};
constexpr size_t kFactor = 10;

size_t repeats = 5;
size_t sizePercent = 100;
size_t noisePercent = 15;
size_t capMiB = 4096;
size_t capSeconds = 60;

[[noreturn]] void work(const Shape &shape, size_t count) {
  load::setCaps(capMiB, capSeconds);
  std::mt19937_64 random(count);
  std::vector<void *> blocks(count);
  for (int pass = 0; pass < 2; pass++) {
    for (void *&block : blocks) {
      const size_t size = shape.least + random() % (shape.most - shape.least + 1);
      std::free(block);
      block = load::touch(std::malloc(size), size);
    }
  }
  for (void *block : blocks)
    std::free(block);
  _exit(0);
}

struct Cost {
  double seconds = HUGE_VAL; // Of processor time, which a busy machine disturbs least.
  double mebibytes = HUGE_VAL;
};

double secondsOf(timeval time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

// Noise only adds, so the least of several trials is the best estimate.
void runTrial(const Shape &shape, size_t count, Cost &least) {
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0)
    work(shape, count);
  int status = 0;
  rusage usage = {};
  if (child < 0 || wait4(child, &status, 0, &usage) != child)
    load::finish(load::kNoVerdict, "NO VERDICT: cannot start a trial");
  if (status != 0)
    load::finish(load::kFailed, "FAIL: a trial crashed or reached a cap");
  least.seconds = std::min(least.seconds, secondsOf(usage.ru_utime) + secondsOf(usage.ru_stime));
  least.mebibytes = std::min(least.mebibytes, static_cast<double>(usage.ru_maxrss) / 1024);
}

} // namespace

int main(int argc, char **argv) {
  load::parseFlags(argc, argv,
                   {{"repeats", &repeats, "trials of each size"},
                    {"size-percent", &sizePercent, "scales the number of blocks"},
                    {"noise-percent", &noisePercent, "allowance on the ratio of times"},
                    {"cap-mib", &capMiB, "cap on a trial's address space"},
                    {"cap-seconds", &capSeconds, "cap on a trial's time"}});
  const double mostTime = kFactor * (1 + static_cast<double>(noisePercent) / 100);
  bool linear = true;
  for (const Shape &shape : kShapes) {
    const size_t count = std::max<size_t>(1, shape.blocks * sizePercent / 100);
    Cost few;
    Cost many;
    for (size_t trial = 0; trial < repeats; trial++) {
      runTrial(shape, count, few);
      runTrial(shape, kFactor * count, many);
    }
    const double time = many.seconds / few.seconds;
    const double memory = many.mebibytes / few.mebibytes;
    std::printf("%-14s %7zu to %7zu blocks: %.3f to %.3f s (%.1fx), %.0f to %.0f MiB (%.1fx)\n",
                shape.name, count, kFactor * count, few.seconds, many.seconds, time, few.mebibytes,
                many.mebibytes, memory);
    linear &= time <= mostTime && memory <= kFactor;
  }
  std::printf("%s: the limits are %.1fx the time and %zux the memory\n", linear ? "PASS" : "FAIL",
              mostTime, kFactor);
  return linear ? load::kPassed : load::kFailed;
}
