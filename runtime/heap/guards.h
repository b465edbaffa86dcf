// Guard pages in slabs and packs. A slab has one at its end, and more at random.
//
// A guard marker costs nothing but its system call. A fence, which is a guard made with mprotect,
// costs two of the mappings that a process may have. So fences have a budget. Beyond it a new one
// takes the place of an old one by chance, such that each that was ever due is as likely to stand.
#pragma once

#include "heap/heap.h"
#include "heap/run.h"

namespace secheap::heap {

// For start-up, since a sandbox may forbid opening files later. With markers it takes the usual
// limit, since fences are then made only in locked memory.
size_t findMostMappings();

// Fences take a quarter of those, and large blocks an eighth. With markers a pack serves as well.
inline size_t mostFences(const Settings &chosen = settings.value) {
  return chosen.mostMappings / 8;
}
inline size_t mostLargeMappings(const Settings &chosen = settings.value) {
  return chosen.hasMarkers ? 1536 : chosen.mostMappings / 16;
}

// For a run's first slab. Where slots span pages, a guard takes a whole slot.
void placeGuards(Run &run, size_t slotSize, Random &random);
void guardWhole(Run &run);

// False if the pages stay accessible.
bool fence(Range pages);

// Before the range is unmapped.
void forgetGuards(Range range);

// In a forked child, where the kernel would not join the pieces around the parent's fences again.
// Those stay for good, and the child has at least an eighth of the budget for its own.
void inheritFences();

void visitGuardLock(os::LockVisitor visit);

} // namespace secheap::heap
