// The rule for strcmp and its kin, which read up to the first difference. The counted form of the
// function, held to the smaller room, gives the answer and the verdict at once.
#pragma once

#include "checks/text.h"

namespace secheap::checks {

enum class Case : uint8_t { Matters, Ignored, IgnoredInLocale };

template <Case kCase> struct Compare {
  template <class Entry, class Function, class Char, class... Rest>
  SECHEAP_INLINE static int run(Facts facts, Function function, const Char *left, const Char *right,
                                Rest... rest) {
    const uintptr_t words[] = {wordOf(left), wordOf(right), wordOf(rest)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    const size_t leftRoom = call.quickRoomOf(0);
    const size_t rightRoom = call.quickRoomOf(1);
    const size_t room = min(leftRoom, rightRoom);
    const size_t fitting = room / sizeof(Char);
    // Neither string is read past the end of the other.
    if (call.bytesOf(0, call.countOf(0)) <= room ||
        endsInTerminator(leftRoom < rightRoom ? left : right, fitting))
      return function(left, right, rest...);
    if (SECHEAP_LIKELY(isLibcs<Entry>(function))) {
      const int order = compareWithin(left, right, fitting, rest...);
      if (SECHEAP_LIKELY(order != 0 || lengthWithin(left, fitting) < fitting))
        return order;
    }
    return runJudged<Entry>(facts, function, left, right, rest...);
  }

private:
  template <class Char, class... Rest>
  SECHEAP_INLINE static int compareWithin(const Char *left, const Char *right, size_t limit,
                                          [[maybe_unused]] Rest... rest) {
    if constexpr (kCase == Case::IgnoredInLocale) {
      void *locale = argumentAt<sizeof...(rest) - 1>(rest...);
      if constexpr (sizeof(Char) == 1)
        return os::libc->strncasecmp_l(left, right, limit, locale);
      else
        return os::libc->wcsncasecmp_l(left, right, limit, locale);
    } else if constexpr (sizeof(Char) == 1) {
      return (kCase == Case::Matters ? os::libc->strncmp : os::libc->strncasecmp)(left, right,
                                                                                  limit);
    } else {
      return (kCase == Case::Matters ? os::libc->wcsncmp : os::libc->wcsncasecmp)(left, right,
                                                                                  limit);
    }
  }

  template <class Entry, class Function, class Char, class... Rest>
  SECHEAP_COLD static int runJudged(Facts facts, Function function, const Char *left,
                                    const Char *right, Rest... rest) {
    const uintptr_t words[] = {wordOf(left), wordOf(right), wordOf(rest)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    const size_t shorter = call.roomOf(0) <= call.roomOf(1) ? 0 : 1;
    const size_t fitting = call.roomOf(shorter) / sizeof(Char);
    if (call.countOf(0) > fitting && compareWithin(left, right, fitting, rest...) == 0 &&
        lengthWithin(left, fitting) == fitting)
      judgeRunningOn(call, shorter);
    return function(left, right, rest...);
  }
};

} // namespace secheap::checks
