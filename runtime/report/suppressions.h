// The text of a suppressions file. These functions touch nothing but their arguments.
#pragma once

#include "options/options.h"
#include "report/kind.h"

namespace secheap::report {

inline constexpr size_t kMostSuppressionBytes = 64 * kKiB;

struct Suppression {
  bool anyKind;
  Kind kind;
  Text pattern; // Part of the parsed text; never empty.
};

// Visits each usable line. The others give one line each to `warn`. Either function may be null.
void parseSuppressions(Text text, void (*visit)(const Suppression &, void *context), LineSink warn,
                       void *context);

// Whether `pattern`, in which * stands for any text, spells all of `name` or all that precedes a
// '.' or a '(' in it. So "f" matches "f(int)" and "f.cold", and "libz.so" matches "libz.so.1".
bool matchesName(Text pattern, Text name);

// Whether a line of `text` names this kind and this function or module.
bool suppresses(Text text, Kind kind, Text name);

} // namespace secheap::report
