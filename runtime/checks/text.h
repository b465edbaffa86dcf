// What the rules for narrow and wide strings share.
#pragma once

#include "checks/declared.h"

namespace secheap::checks {

inline constexpr size_t kLongestCharacter = 16; // MB_LEN_MAX.

SECHEAP_INLINE size_t lengthWithin(const char *text, size_t limit) {
  return os::libc->strnlen(text, limit);
}
SECHEAP_INLINE size_t lengthWithin(const wchar_t *text, size_t limit) {
  return os::libc->wcsnlen(text, limit);
}

SECHEAP_INLINE void *findWithin(const void *bytes, int wanted, size_t limit) {
  return os::libc->memchr(bytes, wanted, limit);
}
SECHEAP_INLINE wchar_t *findWithin(const wchar_t *text, wchar_t wanted, size_t limit) {
  return os::libc->wmemchr(text, wanted, limit);
}

template <class Char> SECHEAP_INLINE bool endsWithin(const Char *text, size_t fitting) {
  return endsInTerminator(text, fitting) || lengthWithin(text, fitting) < fitting;
}

// For an access that does not stop within its room: one more element is the least that it touches.
SECHEAP_INLINE void judgeRunningOn(const Call &call, size_t access) {
  const size_t room = call.roomOf(access);
  if (room != map::kUnbounded)
    judge(call, access, call.bytesOf(access, room / call.row.accesses[access].elementSize + 1));
}

// Judges an access that the row describes fully.
SECHEAP_INLINE void judgeDescribed(const Call &call, size_t access) {
  if (SECHEAP_LIKELY(fits(call, access)))
    return;
  const size_t room = call.roomOf(access);
  if (const size_t bytes = measure(call, access, room); bytes > room)
    judge(call, access, bytes);
}

// Makes a rule of two functions. `Rule::passes(call, arguments...)` is inline and may err towards
// false. `Rule::examine(call, arguments...)` then judges the call, out of line, so that the usual
// path builds no Call in memory.
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): no rule is ever an object.
template <class Rule> struct Examined {
  template <class Entry, class Function, class... Arguments>
  SECHEAP_INLINE static auto run(Facts facts, Function function, Arguments... arguments) {
    const uintptr_t words[] = {wordOf(arguments)...};
    if (SECHEAP_LIKELY(Rule::passes({Entry::kRow, Entry::kName, facts, words}, arguments...)))
      return function(arguments...);
    return runExamined<Entry>(facts, function, arguments...);
  }

  template <class Entry, class Function, class... Arguments>
  SECHEAP_NOINLINE static auto runExamined(Facts facts, Function function, Arguments... arguments) {
    const uintptr_t words[] = {wordOf(arguments)...};
    Rule::examine({Entry::kRow, Entry::kName, facts, words}, arguments...);
    return function(arguments...);
  }
};

// The elements that an access has room for.
template <class Char> SECHEAP_INLINE size_t fittingOf(const Call &call, size_t access) {
  return call.roomOf(access) / sizeof(Char);
}

// Whether a string can be seen at a glance to need no check.
template <class Char> SECHEAP_INLINE bool plainlyEnds(const Char *text, size_t room) {
  return room == map::kUnbounded || endsInTerminator(text, room / sizeof(Char));
}

// The same for a call's first access.
template <class Char> SECHEAP_INLINE bool plainlyEnds(const Call &call, const Char *text) {
  return plainlyEnds(text, call.quickRoomOf(0));
}

} // namespace secheap::checks
