#include "model_heap.h"

#include "heap_fixture.h"

#include <gtest/gtest.h>

#include <utility>

namespace secheap::test {
namespace {

// Every byte of a small block, and a few on each page of a large one.
template <class Visit> void sample(size_t size, Visit visit) {
  for (size_t at = 0; at < size; at += at < 64 ? 1 : 1021)
    visit(at);
}

void expectFill(const char *start, size_t size, char fill) {
  size_t wrong = 0;
  sample(size, [&](size_t at) { wrong += start[at] != fill; });
  EXPECT_EQ(wrong, 0U) << "in a block of " << size;
}

} // namespace

void ModelHeap::enter(Block block) {
  const auto above = extents.lower_bound(block.start);
  EXPECT_TRUE(above == extents.end() || block.start + block.size < above->first);
  EXPECT_TRUE(above == extents.begin() ||
              std::prev(above)->first + std::prev(above)->second < block.start);
  EXPECT_EQ(map::roomAt(addressOf(block.start)), block.size);
  sample(block.size, [&](size_t at) { block.start[at] = block.fill; });
  extents[block.start] = block.size;
  blocks.push_back(block);
}

ModelHeap::Block ModelHeap::takeOne() {
  std::swap(blocks[random() % blocks.size()], blocks.back());
  const Block block = blocks.back();
  blocks.pop_back();
  extents.erase(block.start);
  EXPECT_EQ(heap().sizeOf(block.start), block.size);
  expectFill(block.start, block.size, block.fill);
  return block;
}

void ModelHeap::allocateOne() {
  const size_t size = randomSize();
  const size_t alignment = size_t{16} << (random() % 8 == 0 ? random() % 14 : 0);
  const bool zeroed = random() % 4 == 0;
  const auto fill = static_cast<char>(1 + random() % 127);
  char *start = allocate(size, alignment, zeroed);
  if (!start) {
    EXPECT_TRUE(refusalIsFine);
    return;
  }
  EXPECT_EQ(addressOf(start) % alignment, 0U);
  if (zeroed)
    expectFill(start, size, 0);
  enter({start, size, fill});
}

void ModelHeap::resizeOne() {
  Block block = takeOne();
  const size_t size = 1 + (random() % 2 == 0 ? randomSize() : block.size + random() % 9000);
  if (char *moved = reallocate(block.start, size)) {
    expectFill(moved, min(size, block.size), block.fill);
    block = {moved, size, block.fill};
  } else {
    EXPECT_TRUE(refusalIsFine);
    expectFill(block.start, block.size, block.fill);
  }
  enter(block);
}

void ModelHeap::run(size_t steps, size_t population) {
  for (size_t step = 0; step < steps && !testing::Test::HasFailure(); step++) {
    const uint64_t choice = random() % 10000;
    if (choice < 3)
      heap::trim();
    else if (blocks.empty() || choice < (blocks.size() < population ? 6000U : 2000U))
      allocateOne();
    else if (choice < 8500)
      release(takeOne().start);
    else
      resizeOne();
  }
}

std::vector<ModelHeap::Block> ModelHeap::handOver() {
  extents.clear();
  return std::exchange(blocks, {});
}

void ModelHeap::adopt(const std::vector<Block> &others) {
  for (const Block &block : others) {
    expectFill(block.start, block.size, block.fill);
    enter(block);
  }
}

void ModelHeap::releaseAll() {
  while (!blocks.empty())
    release(takeOne().start);
}

} // namespace secheap::test
