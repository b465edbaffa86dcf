// Makes seeded random calls to the heap, and holds each result to a plain record of the live
// blocks.
#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <vector>

namespace secheap::test {

class ModelHeap {
public:
  struct Block {
    char *start;
    size_t size;
    char fill;
  };

  // Sizes reach 2^mostSizeBits. Unless `mayFail`, a refused allocation fails the test.
  ModelHeap(uint64_t seed, unsigned mostSizeBits, bool mayFail)
      : random(seed), sizeBits(mostSizeBits), refusalIsFine(mayFail) {}

  // The number of live blocks drifts towards `population`.
  void run(size_t steps, size_t population);

  // For passing blocks between threads.
  std::vector<Block> handOver();
  void adopt(const std::vector<Block> &others);

  void releaseAll();

private:
  size_t randomSize() { return random() % (size_t{2} << random() % sizeBits); }
  void allocateOne();
  void resizeOne();
  void enter(Block block);
  Block takeOne();

  std::mt19937_64 random;
  unsigned sizeBits;
  bool refusalIsFine;
  std::vector<Block> blocks;
  std::map<char *, size_t> extents;
};

} // namespace secheap::test
