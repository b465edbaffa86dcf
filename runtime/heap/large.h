// Large blocks: each owns whole chunks, and ends as near a guard page as its alignment allows. A
// canary takes up to eight of the bytes in between.
//
// Usually a block is a mapping of its own, whose unused end is inaccessible. When there are so many
// that mappings could run out, further ones go into packs.
#pragma once

#include "heap/heap.h"

namespace secheap::heap {

// A large block as the supplier was told of it. Only the supplier changes this.
struct LargeEntry {
  uintptr_t base;
  size_t bytes; // 0 while it is not on record.
};

// As heap::take and heap::resize.
bool takeLarge(const Request &request, Taken &taken);
uintptr_t resizeLarge(const map::Slot &slot, size_t size);

// For a block that the caller has claimed.
void releaseLarge(map::SlotTable &table);

void releaseLargeOf(const Arena *home);
// For when addresses have run out: those that a sweep holds are unmapped, and never used again.
void releaseUnswept();

// The isolated arena that it counts towards, or null.
Arena *homeOfLarge(map::SlotTable &table);
LargeEntry entryOfLarge(map::SlotTable &table);

// No block is moved or unmapped meanwhile.
void forEachLarge(void (*visit)(map::SlotTable &, void *), void *context);

void visitLargeLock(os::LockVisitor visit);

} // namespace secheap::heap
