// Reads logs of JSON reports, a line at a time, and counts the reports from each place.
#pragma once

#include "Strings.h"
#include "report/kind.h"

#include <cstdint>
#include <unordered_map>
#include <unordered_set>

namespace secheap::command {

constexpr std::string_view StartOfLogLine = "{\"format\"";

struct Frame {
  std::string Module;
  std::string BuildId;
  uint64_t Offset = 0;
  std::string Function;
  std::string File;
  uint64_t Line = 0;
};

struct Place {
  uint64_t Count = 0;
  report::Excess Largest;
  // Of its first report. The kind is empty if the logs have only its repeats.
  std::string Id;
  std::string Kind;
  std::string Called;
  std::string Access;
  std::string Steps; ///< As report/place.h has them.
  std::string Description;
  std::vector<Frame> Stack;
};

class Tally {
public:
  /// "-" is standard input. Warns of the lines that it skips, and passes on the runtime's own
  /// warnings. Throws an Error if it cannot read the log, or skips all of it.
  void read(const std::string &Path);

  std::vector<Place> Places; ///< In the order of their first reports.
  uint64_t Skipped = 0;
  uint64_t LostReports = 0; ///< Skipped lines that the runtime may have written.

private:
  /// Why the line cannot be used, or null.
  const char *add(std::string_view Line);
  void passOn(const std::string &Warning);
  void skip(const std::string &Path, uint64_t Number, const char *Why);

  std::unordered_map<std::string, size_t> Known;
  std::unordered_set<std::string> Warnings;
};

} // namespace secheap::command
