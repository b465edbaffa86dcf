// The rules for conversions between multibyte and wide characters. Where a limit exceeds the room,
// the conversion is rehearsed on a copy of its shift state.
#pragma once

#include "checks/text.h"

namespace secheap::checks {

template <class From> struct Conversion {
  const From *source;
  size_t sourceRoom;  // In bytes.
  size_t sourceLimit; // In elements.
  const void *state;  // Null for the initial one.
};

// Judges the call's first access, which is the destination. Returns the bytes of the source that
// the call reads if they exceed its room, and otherwise 0.
template <class From> size_t judgeConversion(const Call &call, const Conversion<From> &conversion);

// Whether the bytes are only the start of a character.
bool isIncomplete(const char *bytes, size_t count, const void *state);

// mbstowcs and wcstombs.
struct ConvertString {
  template <class Entry, class Function, class To, class From, class... Rest>
  static size_t run(Facts facts, Function function, To *to, const From *from, Rest... rest) {
    const uintptr_t words[] = {wordOf(to), wordOf(from), wordOf(rest)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    if (const size_t bytes =
            judgeConversion<From>(call, {from, call.roomOf(1), map::kUnbounded, nullptr}))
      judge(call, 1, bytes);
    return function(to, from, rest...);
  }
};

// mbsrtowcs, mbsnrtowcs and their inverses.
struct ConvertRestartable {
  template <class Entry, class Function, class To, class From, class... Rest>
  static size_t run(Facts facts, Function function, To *to, const From **from, Rest... rest) {
    const uintptr_t words[] = {wordOf(to), wordOf(from), wordOf(rest)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    judgeDescribed(call, 2);
    judgeDescribed(call, 3);
    // The source's limit, if there is one, comes before the destination's.
    const size_t limit = Entry::kRow.accesses[0].count.argument == 3 ? words[2] : map::kUnbounded;
    if (const size_t bytes = judgeConversion<From>(
            call, {*from, roomAt(addressOf(*from), false), limit, pointerTo(call.addressOf(3))}))
      judgeAt(call, addressOf(*from), bytes, false);
    return function(to, from, rest...);
  }
};

// mbrtowc, mblen and their kin. The source follows the result, if there is one, and the shift state
// follows the source.
struct DecodeCharacter : Examined<DecodeCharacter> {
  template <class... Arguments> SECHEAP_INLINE static bool passes(const Call &call, Arguments...) {
    return min(call.countOf(sourceOf(call)), kLongestCharacter) <=
               call.quickRoomOf(sourceOf(call)) &&
           allFit(call);
  }

  template <class... Arguments> static void examine(const Call &call, Arguments...) {
    judgeDeclared(call);
    const size_t source = sourceOf(call);
    const size_t room = call.roomOf(source);
    const void *state =
        source + 1 < call.row.accessCount ? pointerTo(call.addressOf(source + 1)) : nullptr;
    if (room < min(call.countOf(source), kLongestCharacter) &&
        isIncomplete(pointerTo<char>(call.addressOf(source)), room, state))
      judgeRunningOn(call, source);
  }

private:
  SECHEAP_INLINE static size_t sourceOf(const Call &call) {
    return call.row.accesses[0].writes ? 1 : 0;
  }
};

// wcrtomb and its kin.
struct EncodeCharacter {
  template <class Entry, class Function, class... Rest>
  static auto run(Facts facts, Function function, char *to, Rest... rest) {
    const uintptr_t words[] = {wordOf(to), wordOf(rest)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    judgeDescribed(call, 1);
    if (!to || call.roomOf(0) >= kLongestCharacter)
      return function(to, rest...);
    char aside[kLongestCharacter];
    const auto result = function(aside, rest...);
    if (const size_t bytes = result; bytes != 0 && bytes <= sizeof aside) {
      if (bytes > call.roomOf(0))
        judge(call, 0, bytes);
      os::libc->memcpy(to, aside, bytes);
    }
    return result;
  }
};

} // namespace secheap::checks
