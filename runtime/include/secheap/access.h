// The vocabulary of calls.def: how a libc function uses the buffers that it is given. The runtime
// checks calls by these descriptions, and the pass proves calls safe by them.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace secheap::abi {

#ifdef __x86_64__
using Float128 = __float128;
#else
using Float128 = long double;
#endif

inline constexpr uint32_t kShiftStateBytes = 8; // An mbstate_t.

// A va_list parameter. Both supported ABIs pass it as the address of the list.
struct VaListTag;
using VaList = VaListTag *;

enum class Extent : uint8_t {
  Exact,    // Always `count` elements.
  AtMost,   // Up to `count` elements; how many shows only when the call runs.
  Compared, // The same, but the optimizer takes it that all `count` elements exist.
  String,   // To the terminator, or `count` elements if there is a count and it comes first.
  Copy,     // As many elements as the row's second access, a String, has with its terminator.
  Appended, // The same, after the string that the buffer already holds.
  Format,   // A format string, and whatever its conversions do with the arguments after it.
  Unknown,  // Only the row's rule can tell.
};

inline constexpr int8_t kNoArgument = -1;

// A number of elements: the product of `factor` and of up to two arguments.
struct Count {
  int8_t argument = kNoArgument;
  int8_t times = kNoArgument;
  uint32_t factor = 0; // 0: there is no count.

  constexpr bool exists() const { return factor != 0; }
};

constexpr Count arg(int8_t index) { return {index, kNoArgument, 1}; }
constexpr Count product(int8_t first, int8_t second) { return {first, second, 1}; }
constexpr Count fixed(uint32_t elements) { return {kNoArgument, kNoArgument, elements}; }

struct Access {
  int8_t pointer; // Index of the argument that points to the buffer.
  bool writes;
  Extent extent;
  Count count;
  uint32_t elementSize = 1;

  constexpr Access of(uint32_t bytes) const { return {pointer, writes, extent, count, bytes}; }
  constexpr Access of(Count size) const { return of(size.factor); }
  constexpr Access wide() const { return of(sizeof(wchar_t)); }
};

constexpr Access reads(int8_t p, Count n) { return {p, false, Extent::Exact, n}; }
constexpr Access readsAtMost(int8_t p, Count n) { return {p, false, Extent::AtMost, n}; }
constexpr Access compares(int8_t p, Count n) { return {p, false, Extent::Compared, n}; }
constexpr Access readsString(int8_t p, Count n = {}) { return {p, false, Extent::String, n}; }
constexpr Access readsFormat(int8_t p) { return {p, false, Extent::Format, {}}; }
constexpr Access readsSome(int8_t p) { return {p, false, Extent::Unknown, {}}; }
constexpr Access readsStrings(int8_t p) { return readsSome(p); } // An array that ends in null.
constexpr Access writes(int8_t p, Count n) { return {p, true, Extent::Exact, n}; }
constexpr Access writesAtMost(int8_t p, Count n) { return {p, true, Extent::AtMost, n}; }
constexpr Access writesCopy(int8_t p) { return {p, true, Extent::Copy, {}}; }
constexpr Access writesAppended(int8_t p) { return {p, true, Extent::Appended, {}}; }
constexpr Access writesSome(int8_t p) { return {p, true, Extent::Unknown, {}}; }

// The groups of calls.def. Writes by String and Format calls are held to array members by default.
enum class Family : uint8_t { Memory, String, Format, Io, System };

} // namespace secheap::abi
