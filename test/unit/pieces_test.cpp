// A carved block against a model that has an owner for each byte.
#include "heap_fixture.h"
#include "map/pieces.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

namespace secheap::test {
namespace {

using map::Part;

constexpr int kOpen = 0;
constexpr int kClosed = -1;

TEST(Pieces, HaveTheRoomThatTheirOwnersHave) {
  std::mt19937 random(1); // NOLINT(*-msc32-c, *-msc51-cpp, *random-generator-seed)
  for (const size_t size : {1, 63, 64, 65, 4097, 300000}) {
    char *block = allocate(size);
    std::vector<int> owners(size, kOpen);
    for (int step = 1; step < 400; step++) {
      const size_t from = random() % size;
      const size_t bytes = 1 + random() % std::min<size_t>(size - from, 1 << random() % 18);
      const auto part = static_cast<Part>(random() % 4);
      map::carve(addressOf(block + from), bytes, part);
      const int usable = part == Part::Piece ? step : kOpen;
      std::fill_n(&owners[from], bytes, part <= Part::Piece ? usable : kClosed);
      for (const size_t at : {from, from + bytes - 1, size_t{random() % size}, size - 1}) {
        const auto own = owners.begin() + static_cast<ptrdiff_t>(at);
        const auto end = std::find_if(own, owners.end(), [&](int each) { return each != *own; });
        ASSERT_EQ(map::describe(addressOf(block + at)).room(), *own == kClosed ? 0 : end - own);
      }
      ASSERT_EQ(map::describeBlock(addressOf(block)).size, size);
    }
    release(block);
  }
}

} // namespace
} // namespace secheap::test
