// The rule for sprintf and its kin, whose output has a size only once it is made.
#pragma once

#include "checks/print.h"

namespace secheap::checks {

// For a buffer that is smaller than the call's limit. Formats elsewhere and judges the size.
// Returns true if it has finished the call too, with `result`.
bool printAside(const Call &call, size_t argumentCount, int &result);

struct PrintInto {
  template <class Entry, class Function, class... Arguments>
  SECHEAP_INLINE static int run(Facts facts, Function function, Arguments... arguments) {
    const uintptr_t words[] = {wordOf(arguments)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    judgePrinted(call);
    int result = 0;
    if (call.countOf(0) > call.roomOf(0) && printAside(call, sizeof...(arguments), result))
      return result;
    return function(arguments...);
  }
};

// For a buffer that is smaller than swprintf's limit.
void judgeWideOutput(const Call &call);

struct PrintIntoWide {
  template <class Entry, class Function, class... Arguments>
  SECHEAP_INLINE static int run(Facts facts, Function function, Arguments... arguments) {
    const uintptr_t words[] = {wordOf(arguments)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    // With no room at all, it fails before it reads anything.
    if (call.countOf(0) != 0)
      judgePrinted(call);
    if (call.bytesOf(0, call.countOf(0)) > call.roomOf(0))
      judgeWideOutput(call);
    return function(arguments...);
  }
};

} // namespace secheap::checks
