// Vectors of sixteen bytes, and the bits that comparisons of them give.
#pragma once

#include "base/compiler.h"

#if defined(__x86_64__)
#include <emmintrin.h>
#else
#include <arm_neon.h>
#endif

namespace secheap {

using Bytes = int8_t __attribute__((vector_size(16), may_alias));
using Ints = int32_t __attribute__((vector_size(16), may_alias));
using Longs = uint64_t __attribute__((vector_size(16), may_alias));

// These keep the order of the lanes, and saturate.
template <class Lanes> SECHEAP_INLINE Bytes narrow(Lanes low, Lanes high) {
#if defined(__x86_64__)
  return Bytes(_mm_packs_epi16(__m128i(low), __m128i(high)));
#else
  return Bytes(vqmovn_high_s16(vqmovn_s16(int16x8_t(low)), int16x8_t(high)));
#endif
}
SECHEAP_INLINE Bytes narrow(Ints a, Ints b, Ints c, Ints d) {
#if defined(__x86_64__)
  return narrow(_mm_packs_epi32(__m128i(a), __m128i(b)), _mm_packs_epi32(__m128i(c), __m128i(d)));
#else
  return narrow(vqmovn_high_s32(vqmovn_s32(int32x4_t(a)), int32x4_t(b)),
                vqmovn_high_s32(vqmovn_s32(int32x4_t(c)), int32x4_t(d)));
#endif
}

// One bit for each of sixteen lanes, which are all ones or all zeroes.
template <class Lanes> SECHEAP_INLINE unsigned bitsOf(Lanes bytes) {
#if defined(__x86_64__)
  return _mm_movemask_epi8(__m128i(bytes));
#else
  const uint8x16_t weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
  const uint8x16_t bits = uint8x16_t(bytes) & weights;
  return vaddv_u8(vget_low_u8(bits)) | vaddv_u8(vget_high_u8(bits)) << 8;
#endif
}
template <class Lanes> SECHEAP_INLINE unsigned bitsOf(Lanes low, Lanes high) {
  return bitsOf(narrow(low, high));
}

} // namespace secheap
