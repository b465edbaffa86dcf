// The text of a suppressions file. The command shares these functions, which touch nothing but
// their arguments.
#pragma once

#include "options/options.h"
#include "report/kind.h"

namespace secheap::report {

inline constexpr size_t kMostSuppressionBytes = 64 * kKiB;

// KIND [read|write] [call=NAME] [before=N] [past=N] [at]:PATTERN
// The texts are parts of the one that was parsed.
struct Suppression {
  Text line;
  size_t number;

  bool anyKind;
  Kind kind;
  Text access;   // Empty for any.
  Text function; // Empty for any.
  Excess most;
  bool isPlace; // If not, the pattern is one name, which any frame may have.
  Text pattern; // Never empty.

  // All but the pattern.
  bool admits(Kind errorKind, Text errorAccess, Text called, Excess excess) const;
};

// Visits each usable line. The others, and those that look as if they can match nothing, give one
// line each to `warn`. Either function may be null.
void parseSuppressions(Text text, void (*visit)(const Suppression &, void *context), LineSink warn,
                       void *context);

// Whether `pattern`, in which * stands for any text, spells all of `name` or all that precedes a
// '.' or a '(' in it. So "f" matches "f(int)" and "f.cold", and "libz.so" matches "libz.so.1".
bool matchesName(Text pattern, Text name);

// How a line spells a character of the called function, which may be "a store" or "operator new".
constexpr char inCallName(char each) { return each == ' ' || each == ':' ? '-' : each; }

} // namespace secheap::report
