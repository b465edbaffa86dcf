// What stats=1 prints: the heap's use, and the protections that are really in force.
#include "bind/process.h"
#include "defences/sweep.h"
#include "map/metadata.h"
#include "options/table.h"
#include "os/process.h"
#include "server/server.h"
#include "shadow/index.h"
#include "shadow/shadow.h"

namespace secheap::entry {
namespace {

using bind::process;

// Prints itself at the end of the statement that builds it.
class Line : public FixedText<kMostPathBytes + 64> {
public:
  explicit Line(Text label) { add("  ").add(label).add(": "); }
  ~Line() { report::print(text()); }
};

void printUse(const heap::Usage &usage) {
  Line("live blocks").decimal(usage.smallBlocks + usage.largeBlocks);
  Line("live bytes").decimal(usage.smallBytes + usage.largeBytes);
  Line("large blocks").decimal(usage.largeBlocks);
  Line("slab bytes").decimal(usage.slabBytes);
  Line("idle bytes").decimal(usage.idleBytes);
  Line("mapped bytes").decimal(usage.mappedBytes);
  Line("metadata bytes").decimal(map::metadataBytes());
}

// One line for each run of size classes that has the same number of bits.
void printEntropy() {
  const heap::SizeClass last = heap::classOf(heap::kLargeSize - 1);
  auto entropyOf = [](heap::SizeClass each) {
    return heap::entropyFor(heap::kSlotSizes[each], options.value);
  };
  size_t from = 0;
  for (heap::SizeClass each = 0; each <= last; each++) {
    const heap::Entropy entropy = entropyOf(each);
    if (each != last && entropy.bits == entropyOf(each + 1).bits &&
        (entropy.slots == 1) == (entropyOf(each + 1).slots == 1))
      continue;
    Line line("entropy");
    line.decimal(entropy.bits).add(" bits for ").decimal(from).add(" to ");
    from = min<size_t>(heap::kSlotSizes[each], heap::kLargeSize) - heap::paddedSize(0);
    line.decimal(from - 1).add(" bytes");
    if (entropy.slots != 1)
      line.add(", drawn once for ").decimal(options->draw_kib).add(" KiB");
  }
}

void printGuards(const heap::Usage &usage) {
  Line("guard method").add(heap::settings->hasMarkers ? "madvise" : "mprotect");
  const heap::GuardShare share = heap::measureGuards();
  const size_t tenths = share.guardPages * 1000 / max<size_t>(share.slabPages, 1);
  Line("guard share")
      .decimal(tenths / 10)
      .add('.')
      .decimal(tenths % 10)
      .add("% of ")
      .decimal(share.slabPages)
      .add(" slab pages");
  if (!heap::settings->hasMarkers || usage.fences != 0)
    Line("guard budget")
        .decimal(share.mostFences)
        .add(" by mprotect, and ")
        .decimal(share.mostLarge)
        .add(" large blocks");
  Line line("guards");
  line.decimal(usage.markers).add(" by madvise, ").decimal(usage.fences).add(" by mprotect, ");
  line.decimal(usage.missingGuards).add(" missing");
}

void printSweeps() {
  if (!defences::isSweeping())
    return;
  const defences::SweepCounts counts = defences::sweepCounts();
  Line("sweeps").decimal(counts.sweeps).add(" done, ").decimal(counts.failed).add(" failed");
  Line("pauses")
      .decimal(counts.pausedNanoseconds / 1000)
      .add(" us in all, the longest ")
      .decimal(counts.longestPause / 1000)
      .add(" us");
  Line("held bytes").decimal(counts.heldBytes);
}

void printShadow() {
  const shadow::Standing standing = shadow::standing();
  const shadow::index::Totals totals = shadow::index::measure();
  Line("backend").add("shadow");
  Line("allocator").add(standing.allocator);
  Line("live blocks").decimal(totals.blocks);
  Line("live bytes").decimal(totals.bytes);
  Line("metadata bytes").decimal(totals.indexBytes);
  Line("table of blocks").add(shadow::index::isOn() ? "on" : "off");
  constexpr Text kLevels[] = {"chunk headers", "top chunk", "bins", "tcache"};
  for (unsigned level = 0; level < 4; level++)
    Line{kLevels[level]}.add(level < standing.level ? "checked" : "off");
  if (standing.limit)
    Line("off because").add(standing.limit);
  Line("always off").add("entropy, guards, canaries, type buckets and the strict heap checks");
}

void printOptions() {
  for (const OptionRow &row : kOptionRows) {
    if (Text(row.name) == "help" || Text(row.name) == "stats" || Text(row.name) == "backend")
      continue;
    Line line(row.name);
    row.describeValue(options.value, line);
  }
}

// A copy of the runtime that serves no heap says nothing.
SECHEAP_COLD void printStats() {
  const heap::Usage usage = heap::measureUsage();
  if (!process->ownsMalloc && usage.mappedBytes == 0)
    return;
  FixedText<64> title;
  report::print(title.add("==").decimal(os::processId()).add("==SecHeap: statistics").text());
  if (shadow::isInUse()) {
    printShadow();
  } else {
    Line("backend").add(server::isInUse() ? "server" : "local");
    printUse(usage);
    printEntropy();
    printGuards(usage);
    printSweeps();
  }
  Line("settings").add(os::isConfigurationSealed() && map::isSealed() ? "read-only" : "writable");
  printOptions();
}

// After the program's own destructors.
__attribute__((destructor(101))) void printStatsIfAsked() {
  if (options->stats)
    printStats();
}

} // namespace
} // namespace secheap::entry
