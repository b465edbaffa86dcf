// Large blocks: each owns whole chunks, and has a guard page after its canary.
//
// Usually a block is a mapping of its own, whose unused end is inaccessible. When there are so many
// that mappings could run out, further ones are crowded into runs, with guard markers if the kernel
// has them.
#pragma once

#include "heap/keeper.h"

namespace secheap::heap {

class Arena;

// Returns 0 if there is no memory. `home` is the isolated arena that it counts towards, or null.
uintptr_t allocateLarge(size_t size, size_t alignment, bool zeroed, bool grown, Arena *home);

Arena *homeOfLarge(map::SlotTable *table);
LargeEntry entryOfLarge(map::SlotTable *table);
void releaseLargeOf(const Arena *home);

// As heap::resize.
uintptr_t resizeLarge(map::SlotTable *table, size_t size);

// For a block that the caller has claimed.
void releaseLarge(map::SlotTable *table);

// The same, but it keeps the block's addresses.
void emptyLarge(map::SlotTable *table);
void releaseSweptLarge();

// No block is moved or unmapped meanwhile.
void forEachLarge(void (*visit)(map::SlotTable &, void *), void *context);
template <class Visit> void forEachLarge(Visit visit) {
  forEachLarge(
      [](map::SlotTable &table, void *context) { (*static_cast<Visit *>(context))(table); },
      &visit);
}

struct LargeUse {
  size_t blocks;
  size_t bytes;
};
LargeUse largeUse();

void visitLargeLock(os::LockVisitor visit);

} // namespace secheap::heap
