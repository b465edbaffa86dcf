// Turns comparisons of sixteen 16-bit values into bits.
#pragma once

#include "base/compiler.h"

#if defined(__x86_64__)
#include <emmintrin.h>
#else
#include <arm_neon.h>
#endif

namespace secheap {

using Shorts = int16_t __attribute__((vector_size(16), may_alias));

// Each lane of both is all ones or all zeroes.
template <class Lanes> SECHEAP_INLINE unsigned bitsOf(Lanes low, Lanes high) {
#if defined(__x86_64__)
  return _mm_movemask_epi8(_mm_packs_epi16(__m128i(low), __m128i(high)));
#else
  const uint16x8_t bits = {1, 2, 4, 8, 16, 32, 64, 128};
  return vaddvq_u16(uint16x8_t(low) & bits) | vaddvq_u16(uint16x8_t(high) & bits) << 8;
#endif
}

} // namespace secheap
