// Reads logs of JSON reports, a line at a time, and counts the reports from each place.
#pragma once

#include "Terminal.h"

#include <cstdint>
#include <unordered_map>

namespace secheap::command {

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
  // Of its first report:
  std::string Kind;
  std::string Called;
  std::string Description;
  std::vector<Frame> Stack;
};

class Tally {
public:
  /// "-" is standard input. Warns of the lines that it skips.
  void read(const std::string &Path);

  std::vector<Place> Places; ///< In the order of their first reports.
  uint64_t Skipped = 0;

private:
  /// Why the line cannot be used, or null.
  const char *add(std::string_view Line);
  void skip(const std::string &Path, uint64_t Number, const char *Why);

  std::unordered_map<std::string, size_t> Known;
};

} // namespace secheap::command
