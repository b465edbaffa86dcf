// The mistakes and measurements of secheap selftest. Each runs in a process of its own.
#pragma once

#include "Settings.h"

namespace secheap::command {

/// The command's first argument when it is such a process. The probe's number follows, and "wrong"
/// for the mistake or "right" for its correct twin.
constexpr char ProbeArgument[] = "--probe";

struct Probe {
  enum class Shows : unsigned char {
    Report,
    Fault,
    Status, ///< It exits with 0 if the defence holds.
  };

  const char *Name;
  bool (*IsPromised)(const Options &);
  Shows By;
  const char *Kind; ///< Of the report.
  int (*Run)(bool Wrong, const Options &);
  /// The C++ library's own start-up breaks that rule, so only this probe has it, and goes on.
  bool NeedsHeapOrStackOnly = false;
};

const std::vector<Probe> &probes();

/// With this in place of a number, it prints the bits of entropy in the distance from one small
/// block to the next.
constexpr char EntropyProbe[] = "entropy";

int runProbe(const std::string &Which, bool Wrong);

} // namespace secheap::command
