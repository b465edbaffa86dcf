// A pack is one mapping with slots for up to 64 large blocks of about one size. Packs serve when
// there are so many blocks that a mapping for each could exhaust the kernel's limit. A marker
// follows each block, if the kernel has those, and otherwise a fence each slot.
#pragma once

#include "heap/large_mapping.h"
#include "os/lock.h"

namespace secheap::heap {

struct Pack;

bool fitsInPack(size_t open, size_t alignment);

// Null if there is no memory. `dirtyBytes` of the mapping may hold old data.
Pack *takePacked(size_t open, size_t alignment, Mapping &mapping, size_t &dirtyBytes);

// Only within the slot.
bool resizePacked(Mapping &mapping, size_t open);

// The last block takes its pack with it.
void releasePacked(Pack &pack, const Mapping &mapping);

void visitPackLock(os::LockVisitor visit);

} // namespace secheap::heap
