// A run is the memory of one slab: a power of two in size, aligned to it, and cut from a region. It
// holds one slab at a time, and waits in its store in between.
#pragma once

#include "base/list.h"
#include "base/range.h"
#include "heap/budget.h"
#include "heap/seed.h"
#include "map/page_map.h"

namespace secheap::heap {

inline constexpr size_t kMostSlabPages = 512;
inline constexpr size_t kRunSizes = 6;

struct Run {
  uintptr_t base;
  uint32_t bytes;
  uint32_t since;    // The decay period in which it became idle, or lost its pages.
  bool zeroed;       // No page has been written since it was mapped or discarded.
  bool wiped;        // Its last slab has left only zeroes.
  bool wasUsed;      // It has held an earlier slab, so stale pointers may lead into it.
  bool idle;         // Waits in its store with its pages still resident.
  bool wasMissed;    // It lost its pages only just before it was wanted again.
  bool guarded;      // Its guards were chosen. They stay for as long as the run does.
  bool inaccessible; // For good.
  Link<Run> bySize;
  Link<Run> byAge;
  uint64_t guardPages[kMostSlabPages / 64];

  bool isGuard(size_t page) const { return guardPages[page / 64] >> page % 64 & 1; }
  void setGuard(size_t page) { guardPages[page / 64] |= uint64_t{1} << page % 64; }

  // Visits the pages between those offsets that are no guards, in ranges of addresses.
  template <class Visit> void forEachOpen(size_t from, size_t to, Visit visit) const {
    const size_t page = os::pageSize();
    for (size_t first = from / page; first < to / page && !inaccessible; first++) {
      size_t end = first;
      while (end < to / page && !isGuard(end))
        end++;
      if (end != first)
        visit(Range{base + first * page, base + end * page});
      first = end;
    }
  }

  // Faults all its pages in at once, which costs less than a fault for each.
  void populate() const;

  // Gives whole pages that hold no block back to the kernel. False as os::discard.
  bool discard(size_t from, size_t to) const;
};

// Addresses never pass from one store to another. All zeroes is an empty one.
class RunStore {
public:
  // Null if there is no memory.
  Run *take(size_t bytes);

  // The run's chunks then count as freed memory. Unless it is zeroed, its pages stay for a while.
  void give(Run *run);

private:
  friend void unmapFreeRuns();
  template <class Visit> friend void forEachFreeRun(Visit visit);

  bool cutMore(size_t bytes);

  List<Run, &Run::bySize> runs[kRunSizes]; // Those with resident pages first.
  RunStore *next = nullptr;
  bool known = false;
};

// In place of give(), for a run whose addresses must never be used again.
void forsakeRun(Run *run);

// Returns the pages of waiting runs to the kernel, oldest first.
void discardIdleRuns(size_t bytes, const Deadline &deadline);

// Ends that many decay periods.
void ageIdleRuns(uint32_t periods);

// Discards the runs that have waited through more periods than that. False if some are left.
bool discardOldRuns(uint32_t periods, const Deadline &deadline);

// For when the address space has run out.
void unmapFreeRuns();

// Those in stores, and those that have not been cut yet.
void populateFreeRuns();

// As findWrittenAnywhere(), for those in stores.
uintptr_t findWrittenInRuns();

void visitRunLock(os::LockVisitor visit);

} // namespace secheap::heap
