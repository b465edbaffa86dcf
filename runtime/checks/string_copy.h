// The rules for measuring and copying strings. For the commonest calls, the check is the work.
#pragma once

#include "checks/text.h"

namespace secheap::checks {

// strlen, strnlen and their wide forms.
struct Length {
  template <class Entry, class Function, class Char, class... Limit>
  SECHEAP_INLINE static size_t run(Facts facts, Function function, const Char *text,
                                   Limit... limit) {
    const uintptr_t words[] = {wordOf(text), limit...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    const size_t room = call.quickRoomOf(0);
    const size_t fitting = room / sizeof(Char);
    if (call.bytesOf(0, call.countOf(0)) <= room || endsInTerminator(text, fitting))
      return function(text, limit...);
    if (SECHEAP_LIKELY(isLibcs<Entry>(function)))
      if (const size_t length = lengthWithin(text, fitting); SECHEAP_LIKELY(length < fitting))
        return length;
    return Declared::runJudged<Entry>(facts, function, text, limit...);
  }
};

enum class Returns : uint8_t { Start, End };

// strcpy, stpcpy and their wide forms.
template <Returns kReturns> struct CopyString {
  template <class Entry, class Function, class Char>
  SECHEAP_INLINE static Char *run(Facts facts, Function function, Char *to, const Char *from) {
    const uintptr_t words[] = {wordOf(to), wordOf(from)};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    const size_t room = min(call.quickRoomOf(0), call.quickRoomOf(1));
    if (room == map::kUnbounded)
      return function(to, from);
    const size_t length = lengthWithin(from, room / sizeof(Char));
    if (SECHEAP_UNLIKELY(length == room / sizeof(Char)))
      return Declared::runJudged<Entry>(facts, function, to, from);
    if (SECHEAP_UNLIKELY(!isLibcs<Entry>(function)))
      return function(to, from);
    // Programs do shift a string down with strcpy, and get away with it.
    os::libc->memmove(to, from, (length + 1) * sizeof(Char));
    return kReturns == Returns::End ? to + length : to;
  }
};

// strlcpy, strlcat and their wide forms. They read the whole source, to return its length.
template <bool kAppends> struct Truncated : Examined<Truncated<kAppends>> {
  template <class... Arguments> SECHEAP_INLINE static bool passes(const Call &call, Arguments...) {
    return call.bytesOf(0, call.countOf(0)) <= call.quickRoomOf(0) && fits(call, 1);
  }

  template <class Char, class... Rest>
  static void examine(const Call &call, Char *to, const Char *from, size_t limit, Rest...) {
    const size_t held = kAppends ? lengthWithin(to, min(limit, call.roomOf(0) / sizeof(Char))) : 0;
    const size_t added = lengthWithin(from, call.roomOf(1) / sizeof(Char));
    if (limit != 0)
      judge(call, 0, call.bytesOf(0, min(limit, held + added + 1)));
    judgeDescribed(call, 1);
  }
};
using CopyTruncated = Truncated<false>;
using AppendTruncated = Truncated<true>;

// strxfrm and its kin, which tell the size of their result when they are given no room.
struct Transform {
  template <class Entry, class Function, class Char, class... Locale>
  static size_t run(Facts facts, Function function, Char *to, const Char *from, size_t limit,
                    Locale... locale) {
    const uintptr_t words[] = {wordOf(to), wordOf(from), limit};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    judgeDescribed(call, 1);
    const size_t room = call.roomOf(0);
    if (call.bytesOf(0, limit) > room) {
      const size_t needed = function(nullptr, from, 0, locale...) + 1;
      // With more room, glibc would write a separator past the result and then take it back.
      if (needed <= room / sizeof(Char))
        return function(to, from, room / sizeof(Char), locale...);
      judge(call, 0, call.bytesOf(0, min(needed, limit)));
    }
    return function(to, from, limit, locale...);
  }
};

} // namespace secheap::checks
