// The rule for calls that fill structs whose size differs between architectures. The row gives the
// largest size, which is safe for the pass whatever it compiles for.
#pragma once

#include "checks/judged.h"

#include <pthread.h>
#include <sys/epoll.h>
#include <sys/stat.h>
#include <utmp.h>

namespace secheap::checks {

template <class Record> struct Records {
  template <class Entry, class Function, class... Arguments>
  SECHEAP_INLINE static auto run(Facts facts, Function function, Arguments... arguments) {
    constexpr Access kAccess = Entry::kRow.accesses[0];
    static_assert(sizeof(Record) <= size_t{kAccess.count.factor} * kAccess.elementSize);
    const uintptr_t words[] = {wordOf(arguments)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    if (SECHEAP_LIKELY(bytesOf(call) <= call.quickRoomOf(0) && allFit(call)))
      return function(arguments...);
    return runJudged<Entry>(facts, function, arguments...);
  }

private:
  SECHEAP_INLINE static size_t bytesOf(const Call &call) {
    const bool isOne = call.row.accesses[0].count.argument == abi::kNoArgument;
    return saturatingMultiply(isOne ? 1 : call.countOf(0), sizeof(Record));
  }

  template <class Entry, class Function, class... Arguments>
  SECHEAP_COLD static auto runJudged(Facts facts, Function function, Arguments... arguments) {
    const uintptr_t words[] = {wordOf(arguments)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    judgeTouched(call, 0, bytesOf(call));
    judgeAll(call);
    return function(arguments...);
  }
};

} // namespace secheap::checks
