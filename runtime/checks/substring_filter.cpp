#include "checks/substring_filter.h"

#if defined(__x86_64__)
#include <immintrin.h>

// This header is written for C.
#define _Bool bool // NOLINT(*-reserved-identifier, *-identifier-naming)
#include <sys/platform/x86.h>
#undef _Bool
#endif

namespace secheap::checks {

#if defined(__x86_64__)

namespace {

// NOLINTBEGIN(portability-simd-intrinsics)
__attribute__((target("avx2"))) size_t filterWithAvx2(const char *text, size_t count,
                                                      const char *needle, size_t length) {
  constexpr size_t kLane = sizeof(__m256i);
  constexpr size_t kStep = 4 * kLane;
  const __m256i first = _mm256_set1_epi8(needle[0]);
  const __m256i last = _mm256_set1_epi8(needle[length - 1]);
  size_t done = 0;
  for (; done + kStep <= count; done += kStep) {
    // A byte of this becomes 0 at a terminator, and where both ends of the needle match.
    __m256i least = _mm256_set1_epi8(-1);
#pragma GCC unroll 4
    for (size_t lane = 0; lane < kStep; lane += kLane) {
      const char *const at = text + done + lane;
      const __m256i ends = _mm256_loadu_si256(reinterpret_cast<const __m256i *>(at));
      const __m256i starts = _mm256_loadu_si256(reinterpret_cast<const __m256i *>(at + 1 - length));
      least = _mm256_min_epu8(least, _mm256_min_epu8(ends, (ends ^ last) | (starts ^ first)));
    }
    if (_mm256_movemask_epi8(_mm256_cmpeq_epi8(least, _mm256_setzero_si256())) != 0)
      break;
  }
  return done;
}
// NOLINTEND(portability-simd-intrinsics)

} // namespace

size_t bytesWithoutMatch(const char *text, size_t count, const char *needle, size_t length) {
  return CPU_FEATURE_ACTIVE(AVX2) ? filterWithAvx2(text, count, needle, length) : 0;
}

#else

size_t bytesWithoutMatch(const char *, size_t, const char *, size_t) { return 0; }

#endif

} // namespace secheap::checks
