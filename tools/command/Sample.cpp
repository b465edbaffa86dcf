#include "Sample.h"

#include "Census.h"

#include <filesystem>

namespace secheap::command {

std::string programOf(const std::string &Id) {
  std::error_code Ignored;
  const std::string Name =
      std::filesystem::read_symlink(folderOfProcess(Id) + "/exe", Ignored).filename();
  return Name.substr(0, Name.rfind(" (deleted)"));
}

Sample::Sample(const std::string &ProcessId) {
  const LiveRuntime Runtime(ProcessId);
  const Memory &Process = Runtime.memory();
  if (!Runtime.isLoaded())
    throw Process.failure("the runtime is not loaded");
  // A heap that stands behind another allocator counts once something has been passed on to it.
  const bool IsAtWork =
      Runtime.hasHeap() && (Runtime.isShadowed() || Process.flag(Runtime.status().ownsMalloc) ||
                            Process.read(Runtime.status().gauges).mappedBytes.value != 0);
  if (!IsAtWork)
    throw Process.failure("the runtime is loaded, but another allocator has the heap");
  const entry::Status &Status = Runtime.status();
  Id = std::stoull(ProcessId);
  Program = programOf(ProcessId);

  InForce = Runtime.options();
  Counts = Process.read(Status.counts);
  Lines = Runtime.suppressions();
  for (const SuppressionLine &Each : Lines) {
    report::LineCount &Count = LineCounts.emplace_back();
    Count.line = textOf(Each.Line);
    Count.number = Each.Number;
    Count.hits.store(Each.Hits);
  }
  Figures.options = &InForce;
  Figures.setCounts(Counts, {LineCounts.data(), LineCounts.size()});
  Figures.isSealed = !Process.permits(addressOf(Status.options), 'w') &&
                     !Process.permits(addressOf(Status.pageMap), 'w');

  if (Runtime.isShadowed()) {
    readShadow(Runtime);
    return;
  }
  const bool IsServed =
      Process.read(&Status.settings->supplier) && !Process.flag(Status.hasLeftServer);
  Figures.backend = IsServed ? BackendKind::Server : BackendKind::Local;
  countHeap(Runtime, Figures);
}

void Sample::readShadow(const LiveRuntime &Runtime) {
  const Memory &Process = Runtime.memory();
  const shadow::StandingPlaces Standing = Process.read(Runtime.status().shadow);
  Figures.backend = BackendKind::Shadow;
  Figures.hasIndex = Process.read(Runtime.status().geometry).layout != shadow::index::Layout::Off;
  Figures.shadowLevel = Process.read(Standing.level);
  Allocator = Process.terminatedText(Process.read(Standing.allocator));
  Limit = Process.terminatedText(
      Process.read(Figures.hasIndex ? Standing.limit : Standing.whyAbandoned));
  Figures.allocator = textOf(Allocator);
  Figures.limit = textOf(Limit);
  Figures.liveBlocks = Figures.liveBytes = Figures.metadataBytes = 0;
  if (Figures.hasIndex)
    countIndex(Runtime, Figures);
}

} // namespace secheap::command
