// Attributes and assertions that the whole runtime shares.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define SECHEAP_INLINE inline __attribute__((always_inline))
#define SECHEAP_NOINLINE __attribute__((noinline))
#define SECHEAP_COLD __attribute__((noinline, cold))
#define SECHEAP_EXPORT __attribute__((visibility("default")))
#define SECHEAP_LIKELY(x) __builtin_expect(!!(x), 1)
#define SECHEAP_UNLIKELY(x) __builtin_expect(!!(x), 0)

// For a rare call from a fast path, which then saves no registers for it.
#if defined(__clang__) && __clang_major__ >= 17
#define SECHEAP_KEEPS_REGISTERS __attribute__((preserve_most))
#else
#define SECHEAP_KEEPS_REGISTERS
#endif

// -fvisibility covers definitions only. Without this, each use of a global goes through the GOT.
#define SECHEAP_HIDDEN __attribute__((visibility("hidden")))

// For a large variable that starts as zeroes and is used sparsely or seldom. The linker puts these
// after the small ones, which then share a few pages: see layout.cmake.
#define SECHEAP_BULKY __attribute__((section(".bss.secheap_bulky")))

// These are reached through TLS descriptors. In a copy that was loaded with the program, as each
// that has a heap is, a descriptor is a fixed offset. A guest that comes later needs no static TLS.
#define SECHEAP_THREAD_LOCAL __thread

#ifdef SECHEAP_DEBUG
#define SECHEAP_ASSERT(x)                                                                          \
  (SECHEAP_LIKELY(x) ? void() : ::secheap::failAssertion(#x, __FILE__, __LINE__))
#else
#define SECHEAP_ASSERT(x) ((void)sizeof(decltype(x)))
#endif

namespace secheap {

// Defined in os/process.cpp.
[[noreturn]] void failAssertion(const char *condition, const char *file, int line);

} // namespace secheap
