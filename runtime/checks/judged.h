// The parts from which the rules of the System family are put together. Such calls take far longer
// than a jump to a shared judge, so a row adds as little code of its own as it can.
#pragma once

#include "checks/declared.h"

namespace secheap::checks {

template <class T> inline constexpr bool kIsWord = std::is_integral_v<T> || std::is_pointer_v<T>;

// As wordOf. No check looks at a floating-point argument.
template <class T> SECHEAP_INLINE uintptr_t wordFor([[maybe_unused]] T argument) {
  if constexpr (kIsWord<T>)
    return wordOf(argument);
  else
    return 0;
}

// These let null pass. They return whether the bytes are there for a rule to read.
bool judgeTouched(const Call &call, size_t access, size_t bytes);
bool judgeBytesAt(const Call &call, const void *start, size_t bytes, bool writes);

// A string is followed for no more than `limit` bytes.
void judgeString(const Call &call, size_t access, size_t limit = map::kUnbounded);
void judgeStringAt(const Call &call, const char *text, size_t limit = map::kUnbounded);

// An argument as a pointer to a T, or null unless its first `bytes` bytes may be read.
template <class T> const T *wholeAt(const Call &call, size_t argument, size_t bytes = sizeof(T)) {
  const uintptr_t address = call.arguments[argument];
  return address != 0 && bytes <= roomAt(address, false) ? pointerTo<T>(address) : nullptr;
}

// For a pointer beyond those that a row has places for.
template <size_t kArgument, size_t kBytes, bool kWrites> void judgeArgument(const Call &call) {
  judgeBytesAt(call, pointerTo(call.arguments[kArgument]), kBytes, kWrites);
}

// As Declared, and also for functions with floating-point parameters.
struct Described {
  template <class Entry, class Function, class... Arguments>
  SECHEAP_INLINE static auto run(Facts facts, Function function, Arguments... arguments) {
    { // The array ends first, so that the call can be a jump.
      const uintptr_t words[] = {wordFor(arguments)...};
      judgeAll({Entry::kRow, Entry::kName, facts, words});
    }
    return function(arguments...);
  }
};

// As Declared, but with code of its own, for the few calls here that take only nanoseconds.
struct Brief : Declared {};

// Lets `kJudge` judge what the row cannot describe, and leaves the rest to the rule `Then`.
template <void (*kJudge)(const Call &), class Then = Described> struct Judged {
  template <class Entry, class Function, class... Arguments>
  SECHEAP_INLINE static auto run(Facts facts, Function function, Arguments... arguments) {
    {
      const uintptr_t words[] = {wordFor(arguments)...};
      kJudge({Entry::kRow, Entry::kName, facts, words});
    }
    return Then::template run<Entry>(facts, function, arguments...);
  }
};

} // namespace secheap::checks
