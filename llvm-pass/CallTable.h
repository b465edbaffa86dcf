// The rows of calls.def and allocators.def, as the pass sees them.
#pragma once

#include "secheap/access.h"

#include "llvm/ADT/ArrayRef.h"

#include <cstdint>
#include <string_view>
#include <vector>

namespace secheap {

/// What a C type is in IR on the supported targets.
enum class ValueKind : uint8_t {
  Void,
  Pointer,
  Int8,
  Int16,
  Int32,
  Int64,
  Float,
  Double,
  LongDouble,
  Float128
};

struct Prototype {
  ValueKind Result;
  std::vector<ValueKind> Parameters;
  bool IsVariadic;
};

enum class Role : uint8_t { Libc, Allocator, Deallocator };

struct Row {
  std::string_view Name;
  Role Kind;
  Prototype Type;
  abi::Family Family = abi::Family::Memory;
  std::vector<abi::Access> Accesses = {};
  std::string_view ListForm = {}; ///< Of a variadic function.

  /// Those whose bounds a call has room for.
  llvm::ArrayRef<abi::Access> boundedAccesses() const {
    return llvm::ArrayRef(Accesses).take_front(2);
  }
};

/// The row of the function with this symbol name, or null.
const Row *findRow(std::string_view Name);

} // namespace secheap
