// The statistics as lines for a person.
#pragma once

#include "entry/figures.h"
#include "options/table.h"

namespace secheap::entry {

template <void (*kPrint)(Text)> class FiguresText {
public:
  static void print(const Figures &figures) {
    Line("backend").add(figures.backendName());
    if (figures.isShadowed())
      Line("allocator").printable(figures.allocator);
    printUse(figures);
    if (figures.isShadowed()) {
      printShadow(figures);
    } else {
      forEachEntropyRange(figures, printEntropy);
      printGuards(figures);
      printSweeps(figures);
    }
    printCounts(figures);
    Line("settings").add(figures.sealName());
    printOptions(*figures.options);
  }

private:
  // Prints itself at the end of the statement that builds it.
  class Line : public FixedText<kMostPathBytes + 64> {
  public:
    SECHEAP_NOINLINE explicit Line(Text label) { add("  ").add(label).add(": "); }
    SECHEAP_NOINLINE ~Line() { kPrint(text()); }
  };

  SECHEAP_NOINLINE static void printNumber(const char *label, uint64_t number) {
    if (number != kAbsent)
      Line(label).decimal(number);
  }

  static void printUse(const Figures &figures) {
    printNumber("live blocks", figures.liveBlocks);
    printNumber("live bytes", figures.liveBytes);
    printNumber("large blocks", figures.largeBlocks);
    printNumber("slab bytes", figures.slabBytes);
    printNumber("idle bytes", figures.idleBytes);
    printNumber("mapped bytes", figures.mappedBytes);
    printNumber("metadata bytes", figures.metadataBytes);
  }

  static void printEntropy(const EntropyRange &range) {
    Line line("entropy");
    line.decimal(range.bits).add(" bits for ").decimal(range.from).add(" to ");
    line.decimal(range.to).add(" bytes");
    if (range.drawKib != 0)
      line.add(", drawn once for ").decimal(range.drawKib).add(" KiB");
  }

  static void printGuards(const Figures &figures) {
    Line("guard method").add(figures.guardMethod());
    const size_t tenths = figures.guardPages * 1000 / max<size_t>(figures.slabPages, 1);
    Line("guard share")
        .decimal(tenths / 10)
        .add('.')
        .decimal(tenths % 10)
        .add("% of ")
        .decimal(figures.slabPages)
        .add(" slab pages");
    if (!figures.hasMarkers || figures.fences != 0)
      Line("guard budget")
          .decimal(figures.mostFences)
          .add(" by mprotect, and ")
          .decimal(figures.mostLarge)
          .add(" large blocks");
    Line line("guards");
    line.decimal(figures.markers).add(" by madvise, ").decimal(figures.fences);
    line.add(" by mprotect, ").decimal(figures.missingGuards).add(" missing");
  }

  static void printSweeps(const Figures &figures) {
    if (figures.sweeps == kAbsent)
      return;
    Line("sweeps")
        .decimal(figures.sweeps)
        .add(" done, ")
        .decimal(figures.failedSweeps)
        .add(" failed");
    Line("pauses")
        .decimal(figures.pausedMicroseconds)
        .add(" us in all, the longest ")
        .decimal(figures.longestPause)
        .add(" us");
    printNumber("held bytes", figures.heldBytes);
  }

  static void printShadow(const Figures &figures) {
    Line("table of blocks").add(figures.hasIndex ? "on" : "off");
    static constexpr char kLevels[][16] = {"chunk headers", "top chunk", "bins", "tcache"};
    for (unsigned level = 0; level < 4; level++)
      Line{kLevels[level]}.add(level < figures.shadowLevel ? "checked" : "off");
    if (!figures.limit.empty())
      Line("off because").printable(figures.limit);
    Line("always off").add("entropy, guards, canaries, type buckets and the strict heap checks");
  }

  static void printCounts(const Figures &figures) {
    printNumber("reports", figures.reports);
    for (size_t kind = 0; kind < report::kKinds; kind++)
      if (const uint64_t count = figures.counts->errors[kind].load(); count != 0)
        Line("errors").decimal(count).add(" x ").add(report::kKindNames[kind]);
    printNumber("suppressed", figures.suppressed);
    for (size_t index = 0; index < figures.suppressions.count; index++) {
      const report::LineCount &each = figures.suppressions.first[index];
      Line line("suppression hits");
      line.decimal(each.hits.load()).add(" x line ").decimal(each.number).add(": ");
      line.printable(each.line);
    }
  }

  static void printOptions(const Options &inForce) {
    for (const OptionRow &row : kOptionRows) {
      if (Text(row.name) == "help" || Text(row.name) == "stats" || Text(row.name) == "backend")
        continue;
      Line line(row.name);
      row.describeValue(inForce, line);
    }
  }
};

} // namespace secheap::entry
