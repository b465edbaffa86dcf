// The rules for functions that read a string until they find something. The check costs in
// proportion to how far the call reads, not to the string's length: a parser calls these at every
// step through a large buffer.
#pragma once

#include "checks/text.h"

namespace secheap::checks {

// What a search stops at, given its second string.
enum class Goal : uint8_t { Member, NonMember, TokenEnd, Substring, SubstringInAnyCase };

// Whether the search, or the string, ends within `fitting` elements.
template <class Char> bool findsCharacter(const Char *text, size_t fitting, Char wanted);
template <class Char> bool reaches(Goal goal, const Char *text, size_t fitting, const Char *other);

// strchr and its kin.
struct FindCharacter : Examined<FindCharacter> {
  template <class Char, class Wanted>
  SECHEAP_INLINE static bool passes(const Call &call, const Char *text, Wanted wanted) {
    const size_t room = call.quickRoomOf(0);
    return room == map::kUnbounded || endsInTerminator(text, room / sizeof(Char)) ||
           findsCharacter(text, room / sizeof(Char), static_cast<Char>(wanted));
  }

  template <class Char, class Wanted>
  static void examine(const Call &call, const Char *text, Wanted wanted) {
    if (!findsCharacter(text, call.roomOf(0) / sizeof(Char), static_cast<Char>(wanted)))
      judgeRunningOn(call, 0);
  }
};

// strstr, strspn and their kin. strtok keeps its place to itself, so only its first call on a
// string has that string checked.
template <Goal kGoal> struct Search : Examined<Search<kGoal>> {
  template <class Char>
  SECHEAP_INLINE static bool passes(const Call &call, const Char *text, const Char *) {
    return plainlyEnds(call, text) && fits(call, 1);
  }

  template <class Char>
  SECHEAP_INLINE static void examine(const Call &call, const Char *text, const Char *other) {
    judgeDescribed(call, 1);
    const size_t room = call.roomOf(0);
    if (text && room != map::kUnbounded && !reaches(kGoal, text, room / sizeof(Char), other))
      judgeRunningOn(call, 0);
  }
};

// For a string that the call finds through a saved pointer.
template <class Char>
SECHEAP_INLINE void judgeResumed(const Call &call, Goal goal, const Char *text, const Char *set) {
  const size_t room = roomAt(addressOf(text), false);
  if (room != map::kUnbounded && !reaches(goal, text, room / sizeof(Char), set))
    judgeAt(call, addressOf(text), (room / sizeof(Char) + 1) * sizeof(Char), false);
}

// strtok_r and wcstok.
struct NextToken {
  template <class Entry, class Function, class Char>
  static Char *run(Facts facts, Function function, Char *text, const Char *set, Char **saved) {
    const uintptr_t words[] = {wordOf(text), wordOf(set), wordOf(saved)};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    judgeDescribed(call, 2);
    Search<Goal::TokenEnd>::examine<Char>(call, text, set);
    if (!text)
      judgeResumed<Char>(call, Goal::TokenEnd, *saved, set);
    return function(text, set, saved);
  }
};

// strsep.
struct NextField {
  template <class Entry, class Function>
  static char *run(Facts facts, Function function, char **saved, const char *set) {
    const uintptr_t words[] = {wordOf(saved), wordOf(set)};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    judgeDescribed(call, 2);
    if (*saved) {
      judgeDescribed(call, 1);
      judgeResumed<char>(call, Goal::Member, *saved, set);
    }
    return function(saved, set);
  }
};

} // namespace secheap::checks
