// The rules for strtok and its kin. Once the check has found the token, libc is set going at its
// last character: that ends the token and saves the place in libc's own way, without a second
// search.
#pragma once

#include "base/atomic.h"
#include "checks/string_search.h"

namespace secheap::checks {

// `last` is null if the call is to be made as the program made it.
template <class Char> struct Token {
  Char *start = nullptr; // Null if none is left.
  Char *last = nullptr;
  Char *next = nullptr; // Where the next call goes on.
};

// For the string that a call has as its first access, or else resumes. Judges the set too.
template <class Char> Token<Char> findToken(const Call &call, Char *resumed, const Char *set) {
  judgeDescribed(call, 1);
  Char *const given = pointerTo<Char>(call.addressOf(0));
  Char *const text = given ? given : resumed;
  const size_t room = given ? call.roomOf(0) : roomAt(addressOf(text), false);
  if (room == map::kUnbounded)
    return {};
  const size_t fitting = room / sizeof(Char);
  if (const size_t start = find<Goal::NonMember>(text, fitting, set); start < fitting) {
    if (text[start] == 0)
      return {nullptr, text + start, text + start};
    if (const size_t length = find<Goal::Member>(text + start, fitting - start, set);
        length != kRunsOn) {
      Char *const end = text + start + length;
      return {text + start, end - 1, *end != 0 ? end + 1 : end};
    }
  }
  if (given)
    judgeRunningOn(call, 0);
  else
    judgeAt(call, addressOf(text), (fitting + 1) * sizeof(Char), false);
  return {};
}

// strtok keeps its place to itself, so this follows it. Null where it is not known. It orders
// nothing: threads that share strtok must do that themselves.
inline SECHEAP_HIDDEN Atomic<char *> strtokPlace;

struct NextTokenUnsaved {
  template <class Entry, class Function>
  static char *run(Facts facts, Function function, char *text, const char *set) {
    const uintptr_t words[] = {wordOf(text), wordOf(set)};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    // Another strtok has a place of its own, and calls of it may come by other ways.
    if (!isLibcs<Entry>(function)) {
      findToken<char>(call, nullptr, set);
      return function(text, set);
    }
    const Token<char> token = findToken(call, strtokPlace.load(), set);
    strtokPlace.store(token.next);
    if (!token.last)
      return function(text, set);
    function(token.last, set);
    return token.start;
  }
};

// strtok_r and wcstok.
struct NextToken {
  template <class Entry, class Function, class Char>
  static Char *run(Facts facts, Function function, Char *text, const Char *set, Char **saved) {
    const uintptr_t words[] = {wordOf(text), wordOf(set), wordOf(saved)};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    judgeDescribed(call, 2);
    Char *const from = text ? text : *saved;
    if (from && fits(call, 1) &&
        plainlyEnds(from, text ? call.quickRoomOf(0) : quickRoomAt(addressOf(from), false)))
      return function(text, set, saved);
    const Token<Char> token = findToken(call, from, set);
    if (!token.last || !isLibcs<Entry>(function))
      return function(text, set, saved);
    function(token.last, set, saved);
    return token.start;
  }
};

// strsep.
struct NextField {
  template <class Entry, class Function>
  static char *run(Facts facts, Function function, char **saved, const char *set) {
    const uintptr_t words[] = {wordOf(saved), wordOf(set)};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    judgeDescribed(call, 2);
    char *const text = *saved;
    if (!text)
      return function(saved, set);
    judgeDescribed(call, 1);
    const size_t room = roomAt(addressOf(text), false);
    if (plainlyEnds(text, room))
      return function(saved, set);
    const size_t length = find<Goal::Member>(text, room, set);
    if (length == kRunsOn)
      judgeAt(call, addressOf(text), room + 1, false);
    if (length == kRunsOn || !isLibcs<Entry>(function))
      return function(saved, set);
    *saved = text + length;
    function(saved, set);
    return text;
  }
};

} // namespace secheap::checks
