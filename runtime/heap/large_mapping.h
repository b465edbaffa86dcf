// The mapping of one large block, and a cache of freed ones.
//
// A page fault costs as much as a hundred allocations, so a freed mapping keeps its pages for a
// while, made inaccessible. The next block takes the pages but not the address: they move to a new
// one, and a dangling pointer still faults.
#pragma once

#include "map/slot_table.h"
#include "os/lock.h"

namespace secheap::heap {

struct Mapping {
  uintptr_t base;
  size_t open;     // Accessible bytes: whole pages.
  size_t capacity; // Mapped bytes: whole chunks, and at least a page more.

  bool create(size_t openBytes, size_t spareBytes, size_t alignment, bool zeroed);

  // Keeps the contents, perhaps at a new base, and keeps the page map pointing at `table`.
  bool resize(size_t openBytes, map::SlotTable *table);

  void release(bool keepsPages) const;
};

size_t cachedLargeBytes();

// Unmaps cached mappings, oldest first.
void evictCachedLarge(size_t bytes);

// Ends a decay period: unmaps those that have waited through the last `periods` of them.
void ageCachedLarge(uint32_t periods);

void visitLargeCacheLock(os::LockVisitor visit);

} // namespace secheap::heap
