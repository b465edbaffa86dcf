#include "base/chacha.h"

namespace secheap {
namespace {

// Four lanes fill one register of SSE2 and of NEON.
constexpr size_t kWidth = 4;
using Lanes = uint32_t __attribute__((vector_size(kWidth * sizeof(uint32_t))));

template <int kBits> SECHEAP_INLINE void mix(Lanes &sum, const Lanes &addend, Lanes &rotated) {
  sum += addend;
  rotated ^= sum;
  rotated = rotated << kBits | rotated >> (32 - kBits);
}

SECHEAP_INLINE void quarterRound(Lanes &a, Lanes &b, Lanes &c, Lanes &d) {
  mix<16>(a, b, d);
  mix<12>(c, d, b);
  mix<8>(a, b, d);
  mix<7>(c, d, b);
}

} // namespace

void chacha(const ChaChaKey &key, uint64_t counter, unsigned rounds, ChaChaOutput &output) {
  constexpr uint32_t kConstants[] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
  for (uint32_t lane = 0; lane < kChaChaLanes; lane += kWidth) {
    auto input = [&](size_t word) -> Lanes {
      if (word < 4)
        return Lanes{} + kConstants[word];
      if (word < 12)
        return Lanes{} + key.words[word - 4];
      if (word == 12)
        return Lanes{0, 1, 2, 3} + (static_cast<uint32_t>(counter) + lane);
      return Lanes{} + (word == 13 ? static_cast<uint32_t>(counter >> 32) : 0);
    };
    Lanes x[kChaChaWords];
#pragma GCC unroll 16
    for (size_t word = 0; word < kChaChaWords; word++)
      x[word] = input(word);
    for (unsigned round = 0; round < rounds; round += 2) {
      quarterRound(x[0], x[4], x[8], x[12]);
      quarterRound(x[1], x[5], x[9], x[13]);
      quarterRound(x[2], x[6], x[10], x[14]);
      quarterRound(x[3], x[7], x[11], x[15]);
      quarterRound(x[0], x[5], x[10], x[15]);
      quarterRound(x[1], x[6], x[11], x[12]);
      quarterRound(x[2], x[7], x[8], x[13]);
      quarterRound(x[3], x[4], x[9], x[14]);
    }
#pragma GCC unroll 16
    for (size_t word = 0; word < kChaChaWords; word++) {
      x[word] += input(word);
      __builtin_memcpy(&output.words[word][lane], &x[word], sizeof(Lanes));
    }
  }
}

} // namespace secheap
