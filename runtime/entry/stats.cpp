// What stats=1 prints: the heap's use, and the protections that are really in force.
#include "backend/server/server.h"
#include "backend/shadow/shadow.h"
#include "bind/start.h"
#include "heap/address_space.h"
#include "heap/guards.h"
#include "heap/sweep/sweep.h"
#include "heap/usage.h"
#include "map/metadata.h"
#include "map/shadow/index.h"
#include "options/table.h"
#include "os/process.h"

namespace secheap::entry {
namespace {

using bind::process;

// Prints itself at the end of the statement that builds it.
class Line : public FixedText<kMostPathBytes + 64> {
public:
  explicit Line(Text label) { add("  ").add(label).add(": "); }
  ~Line() { report::print(text()); }
};

void printUse() {
  const heap::Usage usage = heap::measureUsage();
  Line("live blocks").decimal(usage.smallBlocks + usage.large.blocks);
  Line("live bytes").decimal(usage.smallBytes + usage.large.bytes);
  Line("large blocks").decimal(usage.large.blocks);
  Line("slab bytes").decimal(usage.slabBytes);
  Line("idle bytes").decimal(usage.idleBytes);
  Line("mapped bytes").decimal(heap::mappedBytes());
  Line("metadata bytes").decimal(map::metadataBytes());
}

// One line for each stretch of size classes that has the same number of bits.
void printEntropy() {
  const heap::SizeClass last = heap::classOf(heap::kLargeSize - 1);
  const uint8_t *bits = heap::settings->entropyBits;
  size_t from = 0;
  for (heap::SizeClass each = 0; each <= last; each++) {
    if (each != last && bits[each] == bits[each + 1])
      continue;
    Line line("entropy");
    line.decimal(bits[each]).add(" bits for ").decimal(from).add(" to ");
    from = heap::kSlotSizes[each];
    line.decimal(from - 1).add(" bytes");
  }
}

void printGuards() {
  const heap::GuardCounts guards = heap::guardCounts();
  Line("guard method").add(heap::settings->hasMarkers ? "madvise" : "mprotect");
  Line line("guards");
  line.decimal(guards.markers).add(" by madvise, ").decimal(guards.fences).add(" by mprotect, ");
  line.decimal(guards.missing).add(" missing");
}

void printSweeps() {
  if (!heap::settings->sweeps)
    return;
  const heap::SweepCounts counts = heap::sweepCounts();
  Line("sweeps").decimal(counts.sweeps).add(" done, ").decimal(counts.failed).add(" failed");
  Line("pauses")
      .decimal(counts.pausedNanoseconds / 1000)
      .add(" us in all, the longest ")
      .decimal(counts.longestPause / 1000)
      .add(" us");
  Line("held bytes").decimal(counts.heldBytes);
}

void printShadow() {
  const backend::shadow::Standing standing = backend::shadow::standing();
  const map::shadow::Totals totals = map::shadow::measure();
  Line("backend").add("shadow");
  Line("allocator").add(standing.allocator);
  Line("live blocks").decimal(totals.blocks);
  Line("live bytes").decimal(totals.bytes);
  Line("metadata bytes").decimal(totals.indexBytes);
  Line("table of blocks").add(map::shadow::isOn() ? "on" : "off");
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

// After the program's own destructors. A copy of the runtime that serves no heap says nothing.
__attribute__((destructor(101))) void printStats() {
  if (!options->stats || !(process->ownsMalloc || heap::mappedBytes() != 0))
    return;
  FixedText<64> title;
  report::print(title.add("==").decimal(os::processId()).add("==SecHeap: statistics").text());
  if (backend::shadow::isInUse()) {
    printShadow();
  } else {
    Line("backend").add(backend::server::isKeeper() ? "server" : "local");
    printUse();
    printEntropy();
    printGuards();
    printSweeps();
  }
  Line("settings").add(os::everySealHolds() ? "read-only" : "writable");
  printOptions();
}

} // namespace
} // namespace secheap::entry
