// Memory for the runtime's own records. It lies in mappings of its own, between guard pages, and is
// never unmapped, so whoever allocates a record keeps it for reuse.
#pragma once

#include "os/lock.h"

namespace secheap::map {

// Later mappings go upwards from here, where that is free.
void placeMetadataAt(uintptr_t address);

// Zeroed and aligned to a cache line; null if the kernel refuses.
void *allocateMetadataBytes(size_t bytes);

template <class T> T *allocateMetadata(size_t count = 1) {
  return static_cast<T *>(allocateMetadataBytes(count * sizeof(T)));
}

// Whether one of those mappings starts there. The caller holds the lock.
bool isMetadataMapping(uintptr_t start);

size_t metadataBytes();
size_t metadataMappedBytes();

void visitMetadataLock(os::LockVisitor visit);

} // namespace secheap::map
