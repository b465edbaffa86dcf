// How errors are told apart, and the words for that in reports and suppressions.
#pragma once

#include "base/text.h"

namespace secheap::report {

enum class Kind : uint8_t {
  HeapBufferOverflow,
  HeapUseAfterFree,
  DoubleFree,
  InvalidFree,
  AllocDeallocMismatch,
  StackBufferOverflow,
  GlobalBufferOverflow,
  ForeignWrite,
  FieldOverflow,
  MetadataCorruption,
  StackUseAfterReturn,
};

// In the order of Kind.
inline constexpr const char *kKindNames[] = {
    "heap-buffer-overflow",   "heap-use-after-free",    "double-free",
    "invalid-free",           "alloc-dealloc-mismatch", "stack-buffer-overflow",
    "global-buffer-overflow", "foreign-write",          "field-overflow",
    "metadata-corruption",    "stack-use-after-return"};
inline constexpr size_t kKinds = sizeof kKindNames / sizeof *kKindNames;

constexpr Text nameOf(Kind kind) { return kKindNames[static_cast<size_t>(kind)]; }

enum class Access : uint8_t {
  Read,
  Write,
  Free,
  PastWrite, // A write that is over, and shows only by the damage that it left.
  None,      // The heap's own records are wrong. The detail says how.
};

constexpr Text nameOf(Access access) {
  constexpr const char *kNames[] = {"read", "write", "free", "write", "none"};
  return kNames[static_cast<size_t>(access)];
}

constexpr bool isOverflow(Kind kind) { return nameOf(kind).endsWith("overflow"); }

// How many bytes of an overflow lie outside its object. Both are 0 for any other error.
struct Excess {
  // For one that cannot be measured. It is the largest number that every reader of JSON keeps.
  static constexpr size_t kAny = (size_t{1} << 53) - 1;

  size_t before = 0;
  size_t past = 0;

  static constexpr Excess any() { return {kAny, kAny}; }
  static constexpr Excess beforeStart(size_t bytes) { return {min(bytes, kAny), 0}; }
  static constexpr Excess pastEnd(size_t bytes) { return {0, min(bytes, kAny)}; }

  bool covers(Excess other) const { return other.before <= before && other.past <= past; }
  Excess with(Excess other) const { return {max(before, other.before), max(past, other.past)}; }

  // Adds such as ", up to 3 past the end", for each side that could be measured.
  TextBuffer &describe(TextBuffer &out) const {
    if (before != 0 && before != kAny)
      out.add(", up to ").decimal(before).add(" before the start");
    if (past != 0 && past != kAny)
      out.add(", up to ").decimal(past).add(" past the end");
    return out;
  }
};

} // namespace secheap::report
