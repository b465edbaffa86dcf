// The ChaCha block function, on several blocks at once.
#pragma once

#include "base/compiler.h"

namespace secheap {

struct ChaChaKey {
  uint32_t words[8];
};

inline constexpr size_t kChaChaLanes = 8;
inline constexpr size_t kChaChaWords = 16;

// Word w of block `counter + lane` stands at [w][lane]: a random stream has no use for the order.
struct alignas(32) ChaChaOutput {
  uint32_t words[kChaChaWords][kChaChaLanes];
};

// `counter` must be a multiple of kChaChaLanes.
void chacha(const ChaChaKey &key, uint64_t counter, unsigned rounds, ChaChaOutput &output);

} // namespace secheap
