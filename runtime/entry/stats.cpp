// What stats=1 prints: the heap's use, and the protections that are really in force.
#include "bind/process.h"
#include "defences/sweep.h"
#include "entry/figures_json.h"
#include "entry/figures_text.h"
#include "map/metadata.h"
#include "os/process.h"
#include "report/json.h"
#include "server/server.h"
#include "shadow/index.h"
#include "shadow/shadow.h"

namespace secheap::entry {
namespace {

void gatherHeap(const heap::Usage &usage, Figures &figures) {
  figures.backend = server::isInUse() ? BackendKind::Server : BackendKind::Local;
  figures.liveBlocks = usage.smallBlocks + usage.largeBlocks;
  figures.liveBytes = usage.smallBytes + usage.largeBytes;
  figures.largeBlocks = usage.largeBlocks;
  figures.slabBytes = usage.slabBytes;
  figures.idleBytes = usage.idleBytes;
  figures.mappedBytes = usage.mappedBytes;
  figures.metadataBytes = map::metadataBytes();
  figures.padding = heap::paddedSize(0);

  const heap::GuardShare share = heap::measureGuards();
  figures.hasMarkers = heap::settings->hasMarkers;
  figures.slabPages = share.slabPages;
  figures.guardPages = share.guardPages;
  figures.mostFences = share.mostFences;
  figures.mostLarge = share.mostLarge;
  figures.markers = usage.markers;
  figures.fences = usage.fences;
  figures.missingGuards = usage.missingGuards;

  if (defences::isSweeping())
    figures.setSweeps(defences::sweepCounts());
}

void gatherShadow(Figures &figures) {
  const shadow::Standing standing = shadow::standing();
  const shadow::index::Totals totals = shadow::index::measure();
  figures.backend = BackendKind::Shadow;
  figures.allocator = standing.allocator;
  figures.shadowLevel = standing.level;
  figures.limit = standing.limit ? standing.limit : "";
  figures.hasIndex = shadow::index::isOn();
  figures.liveBlocks = totals.blocks;
  figures.liveBytes = totals.bytes;
  figures.metadataBytes = totals.indexBytes;
}

// For writeMembers().
class JsonWriter {
public:
  explicit JsonWriter(TextBuffer &buffer) : out(buffer) {}

  void number(const char *key, uint64_t value) { begin(key).decimal(value); }
  void text(const char *key, Text value) { report::jsonString(begin(key), value); }
  void flag(const char *key, bool value) { begin(key).add(value ? "true" : "false"); }
  void openObject(const char *key) { open(key, '{'); }
  void openArray(const char *key) { open(key, '['); }
  void closeObject() { close('}'); }
  void closeArray() { close(']'); }

private:
  SECHEAP_NOINLINE TextBuffer &begin(const char *key) {
    if (!isFirst)
      out.add(',');
    isFirst = false;
    return *key ? report::jsonString(out, key).add(':') : out;
  }
  void open(const char *key, char bracket) {
    begin(key).add(bracket);
    isFirst = true;
  }
  void close(char bracket) {
    out.add(bracket);
    isFirst = false;
  }

  TextBuffer &out;
  bool isFirst = true;
};

void printJson(const Figures &figures) {
  constexpr size_t kLongestEscape = 6;
  constexpr size_t kAroundLine = 80;
  constexpr size_t kAllElse = 16 * kKiB;
  size_t bytes = kAllElse + kLongestEscape * sizeof(Options);
  for (size_t index = 0; index < figures.suppressions.count; index++)
    bytes += kAroundLine + kLongestEscape * figures.suppressions.first[index].line.size;
  bytes = alignUp(bytes, os::pageSize());
  const uintptr_t storage = os::mapAligned(bytes, os::pageSize(), os::Protection::ReadWrite);
  if (storage == 0)
    return report::warn("there is no memory to write the statistics");
  TextBuffer out(pointerTo<char>(storage), bytes);
  JsonWriter writer(out);
  writer.openObject("");
  writeMembers(figures, writer);
  writer.closeObject();
  report::printMember("stats", out.text());
  os::unmap(storage, bytes);
}

// A copy of the runtime that serves no heap says nothing.
SECHEAP_COLD void printStats() {
  const heap::Usage usage = heap::measureUsage();
  if (!bind::process->ownsMalloc && usage.mappedBytes == 0)
    return;
  Figures figures;
  shadow::isInUse() ? gatherShadow(figures) : gatherHeap(usage, figures);
  figures.isSealed = os::isConfigurationSealed() && map::isSealed();
  figures.options = &options.value;
  figures.setCounts(report::counts, report::suppressionLines.value);

  if (options->log_format == LogFormat::Json)
    return printJson(figures);
  FixedText<64> title;
  report::print(title.add("==").decimal(os::processId()).add("==SecHeap: statistics").text());
  FiguresText<report::print>::print(figures);
}

// After the program's own destructors.
__attribute__((destructor(101))) void printStatsIfAsked() {
  if (options->stats)
    printStats();
}

} // namespace
} // namespace secheap::entry
