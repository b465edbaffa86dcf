// Virtual memory. Addresses and sizes are multiples of the page size. Any call may fail, and none
// changes errno.
#pragma once

#include "base/compiler.h"

namespace secheap::os {

#if defined(__x86_64__)
inline constexpr size_t kMaxPageSize = 4096;
constexpr size_t pageSize() { return kMaxPageSize; }
#else
inline constexpr size_t kMaxPageSize = 65536;
size_t pageSize();
#endif

enum class Protection : uint8_t { None, Read, ReadWrite, ReadExecute };

// New zeroed memory at exactly `address`. Fails rather than replace a mapping.
enum class MapResult : uint8_t { Mapped, Occupied, Refused };
MapResult mapAt(uintptr_t address, size_t bytes, Protection protection);

// New zeroed memory wherever the kernel likes. Returns 0 on failure.
uintptr_t mapAligned(size_t bytes, size_t alignment, Protection protection);

// New zeroed memory between two inaccessible pages, of which the first is at `hint` if that is
// free. Returns 0 on failure.
uintptr_t mapGuarded(size_t bytes, uintptr_t hint = 0);
uintptr_t mapGuardedShared(size_t bytes); // With children.
void unmapGuarded(uintptr_t address, size_t bytes);

// Puts an inaccessible mapping in the range's place, which ends its locks and advice too.
bool replace(uintptr_t address, size_t bytes);

// Fails when it would split a mapping and the process has too many.
bool unmap(uintptr_t address, size_t bytes);

bool protect(uintptr_t address, size_t bytes, Protection protection);

// Moves a mapping's pages, without copying, over a range that the caller has mapped, and extends
// it to `newBytes`. After a failure the source is as it was, but the target may be unmapped.
bool move(uintptr_t from, size_t oldBytes, uintptr_t to, size_t newBytes);

// Gives pages back to the kernel. They read as zero afterwards only if this succeeds.
bool discard(uintptr_t address, size_t bytes);

// Faults pages in for writing, at once. Only a hint, which Linux takes from 5.14 on.
void populate(uintptr_t address, size_t bytes);

// Keeps transparent huge pages out of memory that will be used sparsely.
void refuseHugePages(uintptr_t address, size_t bytes);

// Guard markers (Linux 6.13) make pages fault without a new mapping. Installing one discards the
// page. They survive discard() and fork, and locked memory refuses them.
bool installMarkers(uintptr_t address, size_t bytes);
bool removeMarkers(uintptr_t address, size_t bytes);

// Both ask the kernel about the page that holds `address`, by calls that sandboxes allow. If one
// refuses all the same, the first says true, so that no page passes for a guard, and the second
// false, so that no read faults.
bool canRead(uintptr_t address);
bool isReadable(uintptr_t address);

// Tries a marker on `page`, which must be mapped and unused. Emulators accept and ignore them.
bool markersWork(uintptr_t page);

// The range reads as zero in every child, however it was forked.
bool wipeOnFork(uintptr_t address, size_t bytes);

// No later child has the range at all.
void keepFromChildren(uintptr_t address, size_t bytes);

} // namespace secheap::os
