// REQUIRES: x86_64
// RUN: %cc_all -O2 -mavx2 %s -o %t && %t right
// RUN: %aborts %t wrong lddqu && %aborts %t wrong maskmov && %aborts %t wrong maskload
// RUN: %aborts %t wrong maskstore && %aborts %t wrong gather

#include "testing.h"

#include <immintrin.h>

static volatile __m128i seen;

int main(int argc, char **argv) {
  char *row = allocate(40);
  seen = _mm_lddqu_si128((const __m128i *)(row + 24 + is_wrong_in(argv, "lddqu")));
  _mm_maskmoveu_si128(seen, _mm_set_epi64x(is_wrong_in(argv, "maskmov") ? 0x80 : 0x7f, -1),
                      row + 32);
  const __m128i lanes = _mm_set_epi32(0, -is_wrong_in(argv, "maskload"), OPAQUE(-1), -1);
  seen = _mm_castps_si128(_mm_maskload_ps((const float *)(row + 32), lanes));
  _mm_maskstore_epi32((int *)(row + 32), _mm_set_epi32(-is_wrong_in(argv, "maskstore"), 0, -1, -1),
                      seen);
  const __m128i indices = _mm_set_epi32(1000, 9 + is_wrong_in(argv, "gather"), 3, 0);
  seen = _mm_mask_i32gather_epi32(seen, (const int *)row, indices, _mm_set_epi32(0, -1, -1, -1), 4);
}
