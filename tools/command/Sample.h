// The statistics of one running process.
#pragma once

#include "LiveRuntime.h"

#include "entry/figures.h"

namespace secheap::command {

/// The name of a process's executable, without the folder. It stays the same when an upgrade
/// replaces the file, and is empty if it cannot be read.
std::string programOf(const std::string &Id);

class Sample {
public:
  /// Throws an Error unless SecHeap has a heap in the process.
  explicit Sample(const std::string &ProcessId);
  Sample(const Sample &) = delete;
  Sample &operator=(const Sample &) = delete;

  uint64_t Id = 0;
  std::string Program;
  entry::Figures Figures = {};

private:
  void readShadow(const LiveRuntime &Runtime);

  // The figures point at these.
  Options InForce;
  report::Counts Counts = {};
  std::vector<SuppressionLine> Lines;
  std::vector<report::LineCount> LineCounts;
  std::string Allocator;
  std::string Limit;
};

} // namespace secheap::command
