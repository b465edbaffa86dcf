// The rules for __strtol_internal and its kin, which old headers made programs call. Their last
// argument allows separators of thousands, at which the plain rules take a number to end.
#pragma once

#include "checks/number.h"

namespace secheap::checks {

struct GroupedInteger {
  template <class Entry, class Function, class Char>
  static auto run(Facts facts, Function function, const Char *text, Char **end, int base,
                  int grouped) {
    const auto parse = [=](auto... arguments) { return function(arguments..., grouped); };
    return ParseInteger<Binary::No>::run<Entry>(facts, parse, text, end, base);
  }
};

struct GroupedFloat {
  template <class Entry, class Function, class Char>
  static auto run(Facts facts, Function function, const Char *text, Char **end, int grouped) {
    const auto parse = [=](auto... arguments) { return function(arguments..., grouped); };
    return ParseFloat::run<Entry>(facts, parse, text, end);
  }
};

} // namespace secheap::checks
