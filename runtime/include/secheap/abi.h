// The contract between instrumented objects and the runtime. Objects outlive the runtime that they
// were built with, so nothing here may change; it can only grow.
//
// The pass turns `NAME(args...)` into
//
//     __secheap_NAME(const Site *site, void *callee, uint64_t facts, args...)
//
// for each row of calls.def and allocators.def. `callee` is the address of NAME as the calling
// object binds it. The entry point ends in that function unless it is the runtime's own, so a
// program's replacement, `--wrap` and a host with another malloc all keep working. `facts` holds
// two bounds (see packBounds) for a libc call, a type token for an allocation, and 0 for a free.
//
// Variable arguments cannot be passed on, so the entry point of such a function always ends in
// libc. The object first asks `void *__secheap_other_NAME(void *callee)`, and if that is not null,
// calls it with the arguments as they were. Otherwise it passes NAME's list form as `callee`.
#pragma once

#include <stdint.h>

namespace secheap::abi {

inline constexpr char kEntryPrefix[] = "__secheap_";
inline constexpr char kOtherPrefix[] = "__secheap_other_";

// What a static bound is the end of.
enum class BoundKind : uint8_t { None, Stack, Global, Field };

enum SiteFlags : uint16_t {
  kSiteUnchecked = 1, // The source opted out: the call is never reported.
};

// One call in the source. Read only once a check has failed. Strings are given as offsets from the
// start of the Site, which needs no relocation; 0 stands for none.
struct Site {
  int32_t file;
  int32_t function;
  uint32_t line;
  uint16_t flags;
  BoundKind bounds[2];
};
static_assert(sizeof(Site) == 16);

// A bound is the number of bytes from a pointer argument to the end of its object. The two bounds
// of a call belong to the first two accesses of its row. Larger objects count as unbounded.
inline constexpr uint32_t kNoBound = UINT32_MAX;

constexpr uint64_t packBounds(uint32_t first, uint32_t second) {
  return uint64_t{second} << 32 | first;
}

inline constexpr uint64_t kNoBounds = packBounds(kNoBound, kNoBound);

// The token of an allocation whose type is not known.
inline constexpr uint64_t kUntyped = 0;
// Any other token is a hash of the type's name, with this bit set if the type holds a pointer.
// clang's -fsanitize=alloc-token makes them the same way.
inline constexpr uint64_t kHoldsPointers = uint64_t{1} << 63;

} // namespace secheap::abi
