// The subcommands. Each returns its exit status, or throws an Error.
#pragma once

#include "Error.h"
#include "Prefix.h"
#include "Settings.h"
#include "Terminal.h"

namespace secheap::command {

constexpr int Refused = 125; ///< By `run`, as env has it.

/// Returns only by throwing.
int run(const Settings &Chosen, const Words &Command);

struct CheckRequest {
  Words Targets;
  std::string Level; ///< If not empty, the least that the instrumented sources must have.
  bool Json = false;
};
int check(const CheckRequest &Asked);

struct StatsRequest {
  Words Ids;
  bool Json = false;
  bool Prometheus = false;
};
int showStats(const StatsRequest &Asked);

int selftest(const Settings &Chosen, bool Json);

struct ReportRequest {
  Words Logs;
  Words SymbolFolders;
  std::string Suppressions;
  bool FailsOnFindings = false;
  bool Json = false;
};
int summarize(const ReportRequest &Asked);

int listOptions(const Settings &Chosen, bool Json);

struct FlagsRequest {
  bool Compile = false;
  bool Link = false;
  bool RuntimeOnly = false;
  bool StrictFields = false;
  unsigned Clang = 0; ///< Its major version, or 0 for the installation's default.
  std::string Level;
  bool Json = false;
};
int printFlags(const FlagsRequest &Asked);

} // namespace secheap::command
