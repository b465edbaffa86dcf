// The rules for strcoll and strverscmp, which read both strings only until their order is settled.
#pragma once

#include "checks/string_compare.h"

namespace secheap::checks {

// A null `locale` is the thread's.
bool collatesByCode(void *locale);
template <class Char>
void judgeCollation(const Call &call, const Char *left, const Char *right, void *locale);

template <class Char>
SECHEAP_INLINE bool bothPlainlyEnd(const Call &call, const Char *left, const Char *right) {
  return plainlyEnds(left, call.quickRoomOf(0)) && plainlyEnds(right, call.quickRoomOf(1));
}

struct Collate {
  template <class Entry, class Function, class Char, class... Locale>
  static int run(Facts facts, Function function, const Char *left, const Char *right,
                 Locale... locale) {
    if (collatesByCode(argumentAt<0>(locale..., nullptr)))
      return Compare<Case::Matters>::run<Entry>(facts, function, left, right, locale...);
    return runByRules<Entry>(facts, function, left, right, locale...);
  }

private:
  template <class Entry, class Function, class Char, class... Locale>
  SECHEAP_NOINLINE static int runByRules(Facts facts, Function function, const Char *left,
                                         const Char *right, Locale... locale) {
    const uintptr_t words[] = {wordOf(left), wordOf(right)};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    if (!bothPlainlyEnd(call, left, right))
      judgeCollation(call, left, right, argumentAt<0>(locale..., nullptr));
    return function(left, right, locale...);
  }
};

struct CompareVersions : Examined<CompareVersions> {
  SECHEAP_INLINE static bool passes(const Call &call, const char *left, const char *right) {
    return bothPlainlyEnd(call, left, right);
  }
  static void examine(const Call &call, const char *left, const char *right);
};

} // namespace secheap::checks
