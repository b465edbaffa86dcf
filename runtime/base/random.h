// A stream of random numbers from ChaCha8. It is not safe to share between threads.
#pragma once

#include "base/bits.h"
#include "base/chacha.h"

namespace secheap {

class Random {
public:
  using Piece = uint16_t __attribute__((may_alias));
  static constexpr size_t kPieces = sizeof(ChaChaOutput) / sizeof(Piece);

  void seed(const ChaChaKey &newKey) {
    key = newKey;
    counter = 0;
    left = 0;
  }

  // `count` pieces, at most kPieces, which stay valid until the next call.
  SECHEAP_INLINE const Piece *take(size_t count) {
    if (SECHEAP_UNLIKELY(left < count)) {
      chacha(key, counter, kRounds, output);
      counter += kChaChaLanes;
      left = kPieces;
    }
    left -= count;
    return reinterpret_cast<const Piece *>(&output) + left;
  }

  template <class T> T next() {
    constexpr size_t kBytes = sizeof(T);
    return loadFrom<T>(addressOf(take(kBytes / sizeof(Piece))));
  }

  // Uniform in [0, limit), with a bias of at most limit / 2^64.
  size_t below(size_t limit) {
    return static_cast<size_t>(static_cast<__uint128_t>(next<uint64_t>()) * limit >> 64);
  }

private:
  static constexpr unsigned kRounds = 8;

  ChaChaOutput output = {};
  ChaChaKey key = {};
  uint64_t counter = 0;
  size_t left = 0;
};

} // namespace secheap
