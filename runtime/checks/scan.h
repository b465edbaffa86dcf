// The rule for scanf and its kin, which show how much they store only by storing it.
#pragma once

#include "checks/format_call.h"
#include "checks/scan_staging.h"

namespace secheap::checks {

// Whether some input could make the call overrun a target.
template <class Char>
bool mayOverrun(const Call &call, const Char *format, ScanDialect dialect, ScanInput<Char> &input);

template <ScanDialect kDialect> struct Scan {
  template <class Entry, class Function, class Char>
  SECHEAP_INLINE static int run(Facts facts, Function function, const Char *format, VaList list) {
    return scan<Entry>(facts, function, format, list);
  }

  template <class Entry, class Function, class Source, class Char>
  SECHEAP_INLINE static int run(Facts facts, Function function, Source source, const Char *format,
                                VaList list) {
    return scan<Entry>(facts, function, format, list, source);
  }

private:
  template <class Entry, class Function, class Char, class... Source>
  SECHEAP_INLINE static int scan(Facts facts, Function function, const Char *format, VaList list,
                                 Source... source) {
    const uintptr_t words[] = {wordOf(source)..., wordOf(format), wordOf(list)};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    const bool hasText = call.row.accessCount == 2 && judgeText<Char>(call, 0);
    ScanInput<Char> input(hasText ? pointerTo<Char>(words[0]) : nullptr);
    if (judgeText<Char>(call, formatAccess(call)) && mayOverrun(call, format, kDialect, input)) {
      if (ScanStaging<Char> staging(call, format, kDialect, input.length()); staging.ready()) {
        const int result = function(source..., staging.format(), staging.list());
        staging.deliver();
        return result;
      }
    }
    return function(source..., format, list);
  }
};

using GnuScan = Scan<ScanDialect::Gnu>;
using IsoScan = Scan<ScanDialect::Iso>;

} // namespace secheap::checks
