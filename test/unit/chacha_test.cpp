#include "base/random.h"

#include <gtest/gtest.h>

#include <set>

namespace secheap {
namespace {

// RFC 8439, appendix A.1: test vectors 1 and 2.
TEST(ChaCha, MatchesThePublishedVectors) {
  ChaChaOutput output;
  chacha({}, 0, 20, output);
  EXPECT_EQ(output.words[0][0], 0xade0b876U);
  EXPECT_EQ(output.words[15][0], 0x8665eeb2U);
  EXPECT_EQ(output.words[0][1], 0xbee7079fU);
  EXPECT_EQ(output.words[15][1], 0x6f4d794bU);
}

TEST(Random, NeverRepeatsABlock) {
  Random random;
  random.seed({{1, 2, 3}});
  std::set<uint64_t> seen;
  for (int i = 0; i < 10000; i++)
    ASSERT_TRUE(seen.insert(random.next<uint64_t>()).second);
}

TEST(Random, BelowIsUniform) {
  Random random;
  random.seed({{7}});
  int counts[10] = {};
  for (int i = 0; i < 100000; i++)
    counts[random.below(10)]++;
  for (const int count : counts)
    EXPECT_NEAR(count, 10000, 500);
}

} // namespace
} // namespace secheap
