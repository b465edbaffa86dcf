// The rules for printf and its kin: the format, and the arguments that it follows as pointers.
#pragma once

#include "checks/format_call.h"
#include "checks/print_format.h"

namespace secheap::checks {

extern SECHEAP_HIDDEN CustomLetters customLetters;

// What making the output does, besides making it.
struct PrintEffects {
  bool acts = false;        // It stores a count, or runs the program's code.
  bool readsTarget = false; // It may read the first byte of its own buffer.
};

template <class Char>
PrintEffects judgePrintArguments(const Call &call, const Char *format, uintptr_t target);

// Reads the usual kind of format in one quick pass. True if all that it leads to is safe to read,
// and printing it has none of the effects above. It errs only towards false.
template <Lookups kLookups>
bool isPlainlyPrintable(const char *format, size_t formatBound, VaList arguments, uintptr_t target);

template <class Char>
SECHEAP_INLINE PrintEffects judgePrintedAs(const Call &call, uintptr_t target) {
  const Char *format = pointerTo<Char>(call.addressOf(formatAccess(call)));
  if (judgeText<Char>(call, formatAccess(call)) &&
      (customLetters.any() || mayFollowPointers(format)))
    return judgePrintArguments(call, format, target);
  return {};
}

// readsTarget is found only for a `target` other than 0.
SECHEAP_INLINE PrintEffects judgePrinted(const Call &call, uintptr_t target = 0) {
  return hasWideFormat(call.row) ? judgePrintedAs<wchar_t>(call, target)
                                 : judgePrintedAs<char>(call, target);
}

// `lookups` is one of the two quick kinds.
SECHEAP_INLINE bool isPlainlyPrintable(const Call &call, Lookups lookups, uintptr_t target) {
  const size_t format = formatAccess(call);
  const auto test = lookups == Lookups::Plain ? isPlainlyPrintable<Lookups::Plain>
                                              : isPlainlyPrintable<Lookups::Shadowed>;
  return !hasWideFormat(call.row) && test(pointerTo<char>(call.addressOf(format)),
                                          call.facts.boundOf(format), listOf(call), target);
}

// For output that goes to no buffer of the caller's. asprintf has its result's place first.
struct Print {
  SECHEAP_INLINE static bool plainlyPasses(const Call &call) {
    return (!call.row.accesses[0].writes || call.quicklyHolds(0, call.countOf(0))) &&
           isPlainlyPrintable(call, call.row.lookups, 0);
  }

  template <class Entry, class Function, class... Arguments>
  SECHEAP_INLINE static auto run(Facts facts, Function function, Arguments... arguments) {
    const uintptr_t words[] = {wordOf(arguments)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    if (call.row.accesses[0].writes && call.countOf(0) > call.roomOf(0))
      judge(call, 0, call.countOf(0));
    judgePrinted(call);
    return function(arguments...);
  }
};

bool isLogged(int priority);

// syslog reads nothing of a message that the log mask leaves out.
struct PrintToLog {
  template <class Entry, class Function, class... Arguments>
  SECHEAP_INLINE static void run(Facts facts, Function function, int priority, Arguments... rest) {
    if (isLogged(priority))
      Print::run<Entry>(facts, function, priority, rest...);
    else
      function(priority, rest...);
  }
};

// A program's own conversion or modifier takes what arguments it likes, so checks stop at it.
struct RegisterLetter {
  template <class Entry, class Function>
  static int run(Facts, Function function, int letter, void *print, void *describe) {
    customLetters.add(letter);
    return function(letter, print, describe);
  }

  template <class Entry, class Function>
  static int run(Facts facts, Function function, const wchar_t *modifier) {
    const uintptr_t words[] = {wordOf(modifier)};
    judgeText<wchar_t>({Entry::kRow, Entry::kName, facts, words}, 0);
    customLetters.add(*modifier);
    return function(modifier);
  }
};

} // namespace secheap::checks
