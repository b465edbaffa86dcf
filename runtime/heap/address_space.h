// Chooses addresses and maps them. Nothing is reserved ahead of need.
#pragma once

#include "base/range.h"
#include "os/lock.h"
#include "os/memory.h"

namespace secheap::heap {

// All sizes are whole chunks. The page map covers what these return, which is 0 on failure.

// Readable and writable, for runs and packs. A random gap lies on each side.
uintptr_t mapRegion(size_t bytes, size_t alignment);

// Inaccessible, for one large block. It is a uniform choice in a gigabyte or more, but for the
// addresses of blocks that rest.
uintptr_t mapForLarge(size_t bytes, size_t alignment);

// No later large block gets these addresses, or any below them. False if too few would be left.
bool forsake(Range large);

// Takes the range out of the page map first, since anyone may map it next. If the kernel refuses,
// only its addresses are lost.
void unmapChunks(uintptr_t address, size_t bytes);

// For pages whose chunks are not in the page map.
void unmapPages(uintptr_t address, size_t bytes);

void visitAddressSpaceLock(os::LockVisitor visit);

} // namespace secheap::heap
