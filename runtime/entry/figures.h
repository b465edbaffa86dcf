// The statistics of one process. The runtime gathers them for stats=1, and `secheap stats` from
// outside. Both then write them by figures_text.h and figures_json.h.
#pragma once

#include "defences/sweep.h"
#include "heap/heap.h"
#include "report/counts.h"

namespace secheap::entry {

// Of a number that the back end does not have, or that its reader cannot reach.
inline constexpr uint64_t kAbsent = UINT64_MAX;

struct Figures {
#define SECHEAP_FIGURE(field, name, type, help) uint64_t field = kAbsent;
#include "entry/figures.def"

  BackendKind backend; // The one at work, which need not be the one that the options ask for.
  bool isSealed;
  const Options *options;
  const report::Counts *counts;
  report::LineCounts suppressions;

  // Of SecHeap's own heap.
  bool hasMarkers;
  size_t padding; // What a block's size gains before its class is chosen.

  // Of backend=shadow.
  Text allocator;
  Text limit; // Why not more is checked; empty if all is.
  bool hasIndex;

  // Both must outlive these figures.
  void setCounts(const report::Counts &all, report::LineCounts lines) {
    counts = &all;
    suppressions = lines;
    reports = all.reports.load();
    suppressed = 0;
    for (size_t index = 0; index < lines.count; index++)
      suppressed += lines.first[index].hits.load();
  }

  void setSweeps(const defences::SweepCounts &totals) {
    sweeps = totals.sweeps;
    failedSweeps = totals.failed;
    pausedMicroseconds = totals.pausedNanoseconds / 1000;
    longestPause = totals.longestPause / 1000;
    heldBytes = totals.heldBytes;
  }

  bool isShadowed() const { return backend == BackendKind::Shadow; }
  Text backendName() const {
    return isShadowed() ? "shadow" : backend == BackendKind::Server ? "server" : "local";
  }
  Text guardMethod() const { return hasMarkers ? "madvise" : "mprotect"; }
  Text sealName() const { return isSealed ? "read-only" : "writable"; }
};

// Sizes of blocks that are drawn alike.
struct EntropyRange {
  size_t from;
  size_t to;
  uint32_t bits;
  uint32_t drawKib; // How much one draw serves; 0 if each block has its own.
};

// Visits each run of size classes that has the same number of bits.
template <class Visit> void forEachEntropyRange(const Figures &figures, Visit visit) {
  const heap::SizeClass last = heap::classOf(heap::kLargeSize - 1);
  auto entropyOf = [&](heap::SizeClass each) {
    return heap::entropyFor(heap::kSlotSizes[each], *figures.options);
  };
  size_t from = 0;
  for (heap::SizeClass each = 0; each <= last; each++) {
    const heap::Entropy entropy = entropyOf(each);
    if (each != last && entropy.bits == entropyOf(each + 1).bits &&
        (entropy.slots == 1) == (entropyOf(each + 1).slots == 1))
      continue;
    const size_t end = min<size_t>(heap::kSlotSizes[each], heap::kLargeSize) - figures.padding;
    visit(EntropyRange{from, end - 1, entropy.bits,
                       entropy.slots == 1 ? 0 : figures.options->draw_kib});
    from = end;
  }
}

} // namespace secheap::entry
