// Memory for the runtime's own records. It lies in mappings of its own, between guard pages, and is
// never unmapped, so whoever allocates a record keeps it for reuse.
#pragma once

#include "os/lock.h"
#include "os/memory.h"

namespace secheap::map {

// This much after every record can be read. A lookup that meets a row in the middle of a change may
// take the index from one slab and the table from another, and no slab has more states than this.
inline size_t lookupReach() { return 4 * os::pageSize() + 1024; }

// Later mappings go upwards from here, where that is free.
void placeMetadataAt(uintptr_t address);

// Zeroed and aligned to a cache line; null if the kernel refuses.
void *allocateMetadataBytes(size_t bytes);

template <class T> T *allocateMetadata(size_t count = 1) {
  return static_cast<T *>(allocateMetadataBytes(count * sizeof(T)));
}

// Whether one of those mappings starts there. The caller holds the lock.
bool isMetadataMapping(uintptr_t start);

extern SECHEAP_HIDDEN Atomic<size_t> metadataUsed; // `secheap stats` reads it from outside.
size_t metadataBytes();
size_t metadataMappedBytes();

void visitMetadataLock(os::LockVisitor visit);
bool isMetadataLocked();

} // namespace secheap::map
