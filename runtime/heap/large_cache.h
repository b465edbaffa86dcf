// The mappings of freed large blocks.
//
// A page fault costs as much as a hundred allocations, so a freed mapping keeps its pages for a
// while. As a rule it is *closed*: it becomes inaccessible, and the next block takes its pages but
// not its address, so a dangling pointer faults. That takes five system calls, which each size pays
// out of a budget of time. A size that is churned beyond its budget goes round a few mappings that
// stay *open*, with their guards, and is judged by the page map as a small block is.
#pragma once

#include "heap/allocator.h"
#include "heap/budget.h"
#include "heap/large_mapping.h"
#include "os/lock.h"

namespace secheap::heap {

// Whether glibc would give a block a mapping of its own. Its pages may then be locked or advised
// without cleaning up, so they never pass to another block.
bool exceedsAllFreed(size_t open);

// False if there is nothing that suits. `dirtyBytes` of the mapping may hold old data.
bool takeCachedLarge(size_t open, const Request &request, Mapping &mapping, size_t &dirtyBytes);

void cacheOrUnmap(Mapping mapping, bool mayPassPages);

// These are as their kin in run.h.
void evictCachedLarge(size_t bytes, const Deadline &deadline);
void ageCachedLarge(uint32_t periods);
bool evictOldLarge(uint32_t periods, const Deadline &deadline);

void visitLargeCacheLock(os::LockVisitor visit);

} // namespace secheap::heap
