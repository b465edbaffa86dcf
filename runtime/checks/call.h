// One call of a function in calls.def, as the rules see it. A rule is a class with
//
//     template <class Entry> static Result run(Facts, Function, Arguments...);
//
// which checks the call, and ends it through the function that it is given.
#pragma once

#include "checks/room.h"
#include "os/libc.h"
#include "secheap/abi.h"
#include "secheap/sizes.h"

#include <type_traits>

namespace secheap::checks {

using abi::Access;
using abi::Extent;
using abi::VaList;

inline constexpr size_t kMostAccesses = 4;

// What heap_or_stack_only has a say in. Programs keep locks, times and other records in globals as
// a matter of course, so of the System family only the buffers for text are confined.
enum class Confined : uint8_t { Nothing, FirstAccess, Everything };

// Without a pointer, so that the loader has no row to relocate.
struct Row {
  uint8_t accessCount;
  Confined confined;
  Access accesses[kMostAccesses];
  Lookups lookups = Lookups::Any;

  constexpr bool confinesAll() const { return confined == Confined::Everything; }
  constexpr bool confines(size_t access) const {
    return confinesAll() || (confined == Confined::FirstAccess && access == 0);
  }
};

template <class... Accesses> constexpr Row makeRow(Confined confined, Accesses... accesses) {
  return {sizeof...(accesses), confined, {accesses...}};
}

template <class... Parameters, class... Rest>
constexpr Confined confinedIn(abi::Family family, void (*)(Parameters...), Access first, Rest...) {
  if (family != abi::Family::System)
    return Confined::Everything;
  constexpr bool kIsText[] = {std::is_same_v<Parameters, char *>...};
  return first.extent == Extent::AtMost && kIsText[first.pointer] ? Confined::FirstAccess
                                                                  : Confined::Nothing;
}

// Negative counts of type int ask for nothing, and so stand here as 0.
template <class T> SECHEAP_INLINE uintptr_t wordOf(T *pointer) {
  return reinterpret_cast<uintptr_t>(pointer);
}
SECHEAP_INLINE uintptr_t wordOf(int value) { return max(value, 0); }
SECHEAP_INLINE uintptr_t wordOf(unsigned value) { return value; }
SECHEAP_INLINE uintptr_t wordOf(long value) { return value; }
SECHEAP_INLINE uintptr_t wordOf(unsigned long value) { return value; }

// What the compiler knew of a call.
struct Facts {
  const abi::Site *site = nullptr;
  uint64_t bounds = abi::kNoBounds;

  SECHEAP_INLINE size_t boundOf(size_t access) const {
    const uint32_t bound =
        access < 2 ? static_cast<uint32_t>(bounds >> 32 * access) : abi::kNoBound;
    return bound == abi::kNoBound ? map::kUnbounded : bound;
  }

  // Without an array member's bound, if the options turn those off.
  SECHEAP_INLINE size_t exactBoundOf(size_t access) const {
    const size_t bound = boundOf(access);
    const bool ignored = bound != map::kUnbounded && !options->check_fields &&
                         site->bounds[access] == abi::BoundKind::Field;
    return ignored ? map::kUnbounded : bound;
  }
};

struct Call {
  const Row &row;
  const char *name; // A variadic function has the row of its list form.
  Facts facts;
  const uintptr_t *arguments;

  SECHEAP_INLINE uintptr_t addressOf(size_t access) const {
    return arguments[row.accesses[access].pointer];
  }

  // In elements. kUnbounded if the access has no count.
  SECHEAP_INLINE size_t countOf(size_t access) const {
    const abi::Count count = row.accesses[access].count;
    if (!count.exists())
      return map::kUnbounded;
    const size_t first = count.argument == abi::kNoArgument ? 1 : arguments[count.argument];
    const size_t second = count.times == abi::kNoArgument ? 1 : arguments[count.times];
    return saturatingMultiply(saturatingMultiply(first, second), count.factor);
  }

  SECHEAP_INLINE size_t bytesOf(size_t access, size_t elements) const {
    return saturatingMultiply(elements, row.accesses[access].elementSize);
  }

  // Code that is shared between rows takes the general way instead, and so stays small.
  SECHEAP_INLINE bool isShadowed() const {
    return __builtin_constant_p(row.lookups) && row.lookups == Lookups::Shadowed;
  }
  SECHEAP_INLINE bool isPlain() const { return row.lookups == Lookups::Plain; }

  // In bytes. It errs only towards 0.
  SECHEAP_INLINE size_t quickRoomOf(size_t access) const {
    const uintptr_t address = addressOf(access);
    if (isShadowed())
      return min(map::other::roomAt(address), facts.boundOf(access));
    return min(isPlain() ? map::roomAt(address) : quickRoomAt(address, row.accesses[access].writes),
               facts.boundOf(access));
  }

  // The same as bytes <= quickRoomOf(access), in fewer steps.
  SECHEAP_INLINE bool quicklyHolds(size_t access, size_t bytes) const {
    if (isShadowed())
      return SECHEAP_LIKELY(bytes <= facts.boundOf(access)) &&
             map::other::hasRoom(addressOf(access), bytes);
    if (!isPlain())
      return bytes <= quickRoomOf(access);
    return SECHEAP_LIKELY(bytes <= facts.boundOf(access)) && map::hasRoom(addressOf(access), bytes);
  }

  // In bytes. kUnbounded where nothing is known.
  SECHEAP_INLINE size_t roomOf(size_t access) const {
    return min(roomAt(addressOf(access), row.accesses[access].writes, row.confines(access)),
               facts.exactBoundOf(access));
  }
};

// A rule may put another of libc's functions in place of libc's own, but not of the program's.
template <class Entry, class Function> SECHEAP_INLINE bool isLibcs(Function function) {
  return function == os::libc.value.*Entry::kUnchecked;
}

// The argument at an index.
template <size_t kIndex, class First, class... Rest>
SECHEAP_INLINE auto argumentAt([[maybe_unused]] First first, [[maybe_unused]] Rest... rest) {
  if constexpr (kIndex == 0)
    return first;
  else
    return argumentAt<kIndex - 1>(rest...);
}

// Each row of calls.def as a type, with which its rule is instantiated.
namespace rows {
using namespace abi;
#define SECHEAP_CALL(family, name, result, parameters, rule, ...)                                  \
  struct name##Row {                                                                               \
    static constexpr Row kRow =                                                                    \
        makeRow(confinedIn(Family::family, static_cast<void(*) parameters>(nullptr), __VA_ARGS__), \
                __VA_ARGS__);                                                                      \
    static constexpr const char *kName = #name;                                                    \
    static constexpr Family kFamily = Family::family;                                              \
    static constexpr auto kUnchecked = &os::LibcFunctions::name;                                   \
  };
#define SECHEAP_VARIADIC(family, name, result, parameters, listForm)                               \
  struct name##Row : listForm##Row {                                                               \
    static constexpr const char *kName = #name;                                                    \
  };
#include "secheap/calls.def"
} // namespace rows

// The same row, for a call that has found which lookups it needs.
template <class Entry, Lookups kLookups> struct With : Entry {
  static constexpr Row kRow = [] {
    Row row = Entry::kRow;
    row.lookups = kLookups;
    return row;
  }();
};

} // namespace secheap::checks
