// Arithmetic on sizes and addresses.
#pragma once

#include "base/compiler.h"

namespace secheap {

inline constexpr size_t kKiB = 1024;
inline constexpr size_t kMiB = 1024 * kKiB;

// 2^64 over the golden ratio. The high bits of a product with it are a hash, though no secret one.
inline constexpr uint64_t kHashFactor = 0x9e3779b97f4a7c15;

template <class T> constexpr T min(T a, T b) { return a < b ? a : b; }
template <class T> constexpr T max(T a, T b) { return a < b ? b : a; }
template <class T> constexpr T clamp(T value, T low, T high) { return min(max(value, low), high); }

constexpr bool isPowerOfTwo(size_t n) { return n != 0 && (n & (n - 1)) == 0; }
constexpr size_t alignDown(size_t n, size_t alignment) { return n & ~(alignment - 1); }
constexpr size_t alignUp(size_t n, size_t alignment) {
  return alignDown(n + alignment - 1, alignment);
}

// n must not be 0.
constexpr unsigned floorLog2(size_t n) { return 63 - __builtin_clzll(n); }
constexpr size_t ceilPowerOfTwo(size_t n) { return n <= 1 ? 1 : size_t{2} << floorLog2(n - 1); }

// The builtin may become a call into libgcc.
constexpr unsigned countBits(uint64_t bits) {
  unsigned count = 0;
  for (; bits != 0; bits &= bits - 1)
    count++;
  return count;
}

// Sizes that would wrap become SIZE_MAX, which no block can hold.
constexpr size_t saturatingAdd(size_t a, size_t b) {
  size_t sum = 0;
  return __builtin_add_overflow(a, b, &sum) ? SIZE_MAX : sum;
}
constexpr size_t saturatingMultiply(size_t a, size_t b) {
  size_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

SECHEAP_INLINE uintptr_t addressOf(const void *p) { return reinterpret_cast<uintptr_t>(p); }
template <class Result, class... Parameters>
SECHEAP_INLINE uintptr_t addressOf(Result (*function)(Parameters...)) {
  return reinterpret_cast<uintptr_t>(function);
}
template <class T = void> SECHEAP_INLINE T *pointerTo(uintptr_t address) {
  return reinterpret_cast<T *>(address);
}

// Unaligned accesses that never become a call.
template <class T> SECHEAP_INLINE T loadFrom(uintptr_t address) {
  T value;
  __builtin_memcpy(&value, pointerTo(address), sizeof(T));
  return value;
}
template <class T> SECHEAP_INLINE void storeTo(uintptr_t address, T value) {
  __builtin_memcpy(pointerTo(address), &value, sizeof value);
}

} // namespace secheap
