#include "checks/substring_filter.h"

#include "base/atomic.h"

#if defined(__x86_64__)
#include <cpuid.h>
#include <immintrin.h>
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

__attribute__((target("xsave"))) bool askForAvx2() {
  constexpr unsigned kSavesVectors = 6; // The kernel keeps both halves of the registers.
  unsigned eax = 0;
  unsigned ebx = 0;
  unsigned ecx = 0;
  unsigned edx = 0;
  return __get_cpuid(1, &eax, &ebx, &ecx, &edx) && (ecx & bit_OSXSAVE) &&
         (_xgetbv(0) & kSavesVectors) == kSavesVectors &&
         __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && (ebx & bit_AVX2);
}

// Asked at the first need, since a virtual machine takes long to answer. glibc tells only
// from 2.33.
bool hasAvx2() {
  enum Answer : uint8_t { Unasked, No, Yes };
  static Atomic<uint8_t> answer;
  if (SECHEAP_UNLIKELY(answer.load() == Unasked))
    answer.store(askForAvx2() ? Yes : No);
  return answer.load() == Yes;
}

} // namespace

size_t bytesWithoutMatch(const char *text, size_t count, const char *needle, size_t length) {
  return hasAvx2() ? filterWithAvx2(text, count, needle, length) : 0;
}

#else

size_t bytesWithoutMatch(const char *, size_t, const char *, size_t) { return 0; }

#endif

} // namespace secheap::checks
