// The second half of start-up, after attach.h: the options and the heap. It runs at the first
// allocation or in the runtime's constructor, whichever is first.
#pragma once

#include "base/range.h"
#include "bind/gate.h"
#include "bind/operators.h"
#include "heap/heap.h"
#include "os/memory.h"
#include "os/sealed.h"

namespace secheap::bind {

struct Copy;

struct Process {
  Gate mallocGate;
  Gate newGate;
  Atomic<bool> isStarted; // Storing it releases all that start-up made.
  bool ownsMalloc;        // The process's malloc is this runtime's.
  bool ownsNew;           // So are all its operators new and delete.
  heap::Allocator allocator;
  const Copy *heapOwner; // Another copy of the runtime, if that has the heap.
  Range earlyBlocks;     // See early_heap.h.
  LibraryOperators libraryOperators;
};

extern SECHEAP_HIDDEN os::Sealed<Process> process;

SECHEAP_COLD bool startIfPossible();

// False while the loader is still relocating, and for calls that start-up itself leads to.
inline bool ensureStarted() {
  return SECHEAP_LIKELY(process->isStarted.acquire()) || startIfPossible();
}

// From now on every call goes the slow way. False if the kernel refuses.
bool shutGates();

} // namespace secheap::bind
