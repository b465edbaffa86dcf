// The runtime of a running process, as its memory shows it.
#pragma once

#include "Elf.h"
#include "Memory.h"

#include "entry/status.h"

namespace secheap::command {

struct SuppressionLine {
  size_t Number;
  std::string Line;
  uint64_t Hits;
};

/// Drops the ids of heap servers, unless that would leave nothing. A server has its program's
/// executable, so `pidof` finds it too.
Words withoutHeapServers(const Words &Targets);

class LiveRuntime {
public:
  /// Throws an Error if the process cannot be read, is a heap server, or has only a runtime of
  /// another version.
  explicit LiveRuntime(const std::string &Id);

  const Memory &memory() const { return Process; }
  bool isLoaded() const { return IsLoaded; }
  const ModuleSources &sources() const { return Sources; }

  /// Whether a copy of the runtime has started a heap. The functions below are about that copy.
  bool hasHeap() const { return HasHeap; }

  /// Its pointers are the process's.
  const entry::Status &status() const { return Status; }
  bool isShadowed() const { return isShadowed(Status); }
  Options options() const;
  std::vector<SuppressionLine> suppressions() const;

private:
  bool isShadowed(const entry::Status &Copy) const;
  void consider(const entry::Status &Copy);

  Memory Process;
  bool IsLoaded = false;
  ModuleSources Sources;
  bool HasHeap = false;
  entry::Status Status = {};
};

} // namespace secheap::command
