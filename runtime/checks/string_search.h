// The rules for functions that read a string until they find something. A parser calls these at
// every step through a large buffer, so the check must not look for the string's end. It makes the
// search itself instead, piece by piece within the block, and its finding is the call's result.
#pragma once

#include "checks/text.h"

#include <type_traits>

namespace secheap::checks {

// What a search stops at, given its second string.
enum class Goal : uint8_t { Member, NonMember, Substring, SubstringInAnyCase };

inline constexpr size_t kRunsOn = SIZE_MAX;    // The search does not stop within the room.
inline constexpr size_t kAbsent = kRunsOn - 1; // The string ends without the substring.

// The index at which the search stops, looking at no more than `fitting` elements.
template <class Char> size_t findCharacter(const Char *text, size_t fitting, Char wanted);
template <Goal kGoal, class Char> size_t find(const Char *text, size_t fitting, const Char *other);

// strchr and its kin.
struct FindCharacter {
  template <class Entry, class Function, class Char, class Wanted>
  SECHEAP_INLINE static Char *run(Facts facts, Function function, const Char *text, Wanted wanted) {
    const uintptr_t words[] = {wordOf(text)};
    if (SECHEAP_LIKELY(plainlyEnds({Entry::kRow, Entry::kName, facts, words}, text)))
      return function(text, wanted);
    return runWithin<Entry>(facts, function, text, wanted);
  }

private:
  template <class Entry, class Function, class Char, class Wanted>
  SECHEAP_NOINLINE static Char *runWithin(Facts facts, Function function, const Char *text,
                                          Wanted wanted) {
    const uintptr_t words[] = {wordOf(text)};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    const size_t stop = findCharacter(text, fittingOf<Char>(call, 0), static_cast<Char>(wanted));
    if (stop == kRunsOn)
      judgeRunningOn(call, 0);
    else if (text[stop] != 0 && isLibcs<Entry>(function))
      return const_cast<Char *>(text + stop);
    else if (isLibcs<Entry>(function)) // strchr and strchrnul differ at the terminator.
      return function(text + stop, wanted);
    return function(text, wanted);
  }
};

// strstr, strspn and their kin.
template <Goal kGoal> struct Search {
  template <class Entry, class Function, class Char>
  SECHEAP_INLINE static auto run(Facts facts, Function function, const Char *text,
                                 const Char *other) {
    const uintptr_t words[] = {wordOf(text), wordOf(other)};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    if (SECHEAP_LIKELY(plainlyEnds(call, text) && fits(call, 1)))
      return function(text, other);
    return runWithin<Entry>(facts, function, text, other);
  }

private:
  template <class Entry, class Function, class Char>
  SECHEAP_NOINLINE static auto runWithin(Facts facts, Function function, const Char *text,
                                         const Char *other) {
    const uintptr_t words[] = {wordOf(text), wordOf(other)};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    judgeDescribed(call, 1);
    const size_t stop = find<kGoal>(text, fittingOf<Char>(call, 0), other);
    if (stop == kRunsOn)
      judgeRunningOn(call, 0);
    if (stop == kRunsOn || !isLibcs<Entry>(function))
      return function(text, other);
    if constexpr (std::is_pointer_v<decltype(function(text, other))>) {
      const bool found = kGoal == Goal::Member ? text[stop] != 0 : stop != kAbsent;
      return found ? const_cast<Char *>(text + stop) : nullptr;
    } else {
      return stop;
    }
  }
};

} // namespace secheap::checks
