// The rules for strtol, strtod and their kin, which read up to the first character that cannot
// continue the number.
#pragma once

#include "checks/text.h"

namespace secheap::checks {

// Whether "0b" is a prefix, as it is since C23.
enum class Binary : uint8_t { No, Yes };

// Whether that character lies within `fitting` elements. A null `locale` is the thread's.
template <class Char> bool integerEnds(const Char *text, size_t fitting, int base, Binary binary);
template <class Char> bool floatEnds(const Char *text, size_t fitting, void *locale);

// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): no rule is ever an object.
template <class Rule> struct ParseNumber : Examined<Rule> {
  template <class Char, class... Rest>
  SECHEAP_INLINE static bool passes(const Call &call, const Char *text, Rest...) {
    return plainlyEnds(call, text) && fits(call, 1);
  }
};

template <Binary kBinary> struct ParseInteger : ParseNumber<ParseInteger<kBinary>> {
  template <class Char>
  static void examine(const Call &call, const Char *text, Char ** = nullptr, int base = 10,
                      void * = nullptr) {
    if (!integerEnds(text, call.roomOf(0) / sizeof(Char), base, kBinary))
      judgeRunningOn(call, 0);
    judgeDescribed(call, 1);
  }
};

struct ParseFloat : ParseNumber<ParseFloat> {
  template <class Char>
  static void examine(const Call &call, const Char *text, Char ** = nullptr,
                      void *locale = nullptr) {
    if (!floatEnds(text, call.roomOf(0) / sizeof(Char), locale))
      judgeRunningOn(call, 0);
    judgeDescribed(call, 1);
  }
};

} // namespace secheap::checks
