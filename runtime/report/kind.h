// The kinds of error, and their names in reports and suppressions.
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

} // namespace secheap::report
