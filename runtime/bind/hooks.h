// The malloc and free hooks of <sanitizer/allocator_interface.h>.
#pragma once

#include "base/atomic.h"

namespace secheap::bind {

using MallocHook = void (*)(const volatile void *, size_t);
using FreeHook = void (*)(const volatile void *);

extern SECHEAP_HIDDEN Atomic<bool> anyHooks;
inline bool hasHooks() { return anyHooks.load(); }

// For start-up: whether the program defines a hook by its fixed name.
bool hasLinkedHooks();

// Returns the number of pairs installed, or 0 if this one could not be.
int installHooks(MallocHook onMalloc, FreeHook onFree);

void runMallocHooks(void *block, size_t size);

// False if `mayIgnore` and a hook wants the block to stay.
bool runFreeHooks(void *block, bool mayIgnore = false);

} // namespace secheap::bind
