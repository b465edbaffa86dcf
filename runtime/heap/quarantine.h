// Freed slots that wait, first in first out, before they may be used again. All zeroes is an empty
// one. Each arena has its own, for the slots of its slabs.
#pragma once

#include "base/list.h"
#include "heap/block.h"
#include "os/lock.h"
#include "report/error.h"

namespace secheap::heap {

class Quarantine {
public:
  // Takes a slot whose state is kHeld, and frees those that have waited long enough. The caller
  // must hold no lock.
  void hold(uintptr_t address, size_t slotSize, report::Caller caller);

  // Frees all that wait.
  void empty(report::Caller caller);

  void visitLock(os::LockVisitor visit) { visit(lock); }

private:
  static constexpr size_t kPageEntries = 510;
  struct Page {
    Link<Page> link;
    uint64_t entries[kPageEntries]; // A slot's address, and above it its size in units of 16.
  };

  bool push(uintptr_t address, size_t slotSize);
  // Takes out up to `most` of the oldest, until no more than `limit` bytes wait.
  size_t takeOldest(size_t limit, uintptr_t *out, size_t most);
  void shrinkTo(size_t limit, report::Caller caller);

  os::Lock lock;
  List<Page, &Page::link> pages;
  List<Page, &Page::link> sparePages;
  size_t oldest; // In the first page.
  size_t filled; // Of the last page.
  size_t bytes;
};

} // namespace secheap::heap
