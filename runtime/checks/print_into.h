// The rules for sprintf and its kin, whose output has a size only once it is made. It is made once,
// within the room, and the call is made as the program made it only if that was not enough.
#pragma once

#include "checks/print.h"

namespace secheap::checks {

// For a buffer that is smaller than the call's limit. These judge the output's size, and return
// true if they have finished the call too, with `result`. They may do that only if `isLibcs`.
bool printWithin(const Call &call, PrintEffects effects, bool isLibcs, int &result);
bool printWideWithin(const Call &call, PrintEffects effects, bool isLibcs, int &result);

struct PrintInto {
  SECHEAP_INLINE static bool plainlyPasses(const Call &call) {
    return call.countOf(0) <= call.quickRoomOf(0) && isPlainlyPrintable(call, call.row.lookups, 0);
  }

  template <class Entry, class Function, class... Arguments>
  SECHEAP_INLINE static int run(Facts facts, Function function, Arguments... arguments) {
    const uintptr_t words[] = {wordOf(arguments)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    const bool overhangs = call.countOf(0) > call.roomOf(0);
    const uintptr_t target = overhangs ? call.addressOf(0) : 0;
    const bool isJudged =
        overhangs &&
        (isPlain.value ? isPlainlyPrintable(call, Lookups::Plain, target)
                       : isShadowed.value && isPlainlyPrintable(call, Lookups::Shadowed, target));
    const PrintEffects effects = isJudged ? PrintEffects{} : judgePrinted(call, target);
    int result = 0;
    if (overhangs && printWithin(call, effects, isLibcs<Entry>(function), result))
      return result;
    return function(arguments...);
  }
};

struct PrintIntoWide {
  template <class Entry, class Function, class... Arguments>
  SECHEAP_INLINE static int run(Facts facts, Function function, Arguments... arguments) {
    const uintptr_t words[] = {wordOf(arguments)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    // With no room at all, it fails before it reads anything.
    if (call.countOf(0) == 0)
      return function(arguments...);
    const PrintEffects effects = judgePrinted(call);
    int result = 0;
    if (call.bytesOf(0, call.countOf(0)) > call.roomOf(0) &&
        printWideWithin(call, effects, isLibcs<Entry>(function), result))
      return result;
    return function(arguments...);
  }
};

} // namespace secheap::checks
