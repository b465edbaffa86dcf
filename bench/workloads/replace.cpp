// replace own|cross: two threads replace blocks at random, their own or each other's.
#include <barrier>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string_view>
#include <thread>

namespace {

constexpr size_t kBlocks = 16384;

unsigned char *tables[2][kBlocks];
size_t sums[2];

void work(size_t thread, bool cross, std::barrier<> &turnEnd) {
  std::minstd_rand random(thread + 1);
  size_t sum = 0;
  const size_t turns = cross ? 130 : 350; // Each takes about as long under glibc.
  for (size_t turn = 0; turn < turns; turn++) {
    unsigned char **table = tables[cross ? (thread + turn) % 2 : thread];
    // An odd stride visits each block once, so after a swap every free is of the other's block.
    const size_t stride = random() | 1;
    for (size_t step = 0; step < kBlocks; step++) {
      unsigned char *&block = table[step * stride % kBlocks];
      sum += block ? *block : 0;
      std::free(block);
      block = static_cast<unsigned char *>(std::malloc(16 + random() % 496));
      *block = static_cast<unsigned char>(step);
    }
    if (cross)
      turnEnd.arrive_and_wait();
  }
  sums[thread] = sum;
}

} // namespace

int main(int argc, char **argv) {
  const bool cross = argc > 1 && std::string_view(argv[1]) == "cross";
  std::barrier<> turnEnd(2);
  std::thread other([&] { work(1, cross, turnEnd); });
  work(0, cross, turnEnd);
  other.join();
  std::printf("%zu %zu\n", sums[0], sums[1]);
}
