// What start-up has decided for this process.
#pragma once

#include "base/range.h"
#include "bind/gate.h"
#include "bind/operators.h"
#include "bind/start.h"
#include "heap/heap.h"
#include "os/memory.h"
#include "os/sealed.h"
#include "shadow/shadow.h"

namespace secheap::bind {

struct Copy;

struct Process {
  Gate mallocGate;
  Gate newGate;
  Atomic<bool> isStarted; // Storing it releases all that start-up made.
  bool ownsMalloc;        // The process's malloc is this runtime's.
  bool ownsNew;           // So are all its operators new and delete.
  // The runtime is exempt, or under a profiler. It then passes calls on by tail calls, or the
  // profiler would charge every block to it. Storing this releases the host's functions.
  Atomic<bool> standsAside;
  heap::Allocator allocator;
  const Copy *heapOwner; // Another copy of the runtime, if that has the heap.
  Range earlyBlocks;     // See early_heap.h.
  LibraryOperators libraryOperators;
  shadow::Tuning tuning; // Of the allocator beneath the runtime, if there is one.
};

extern SECHEAP_HIDDEN os::Sealed<Process> process;

inline bool ensureStarted() {
  return SECHEAP_LIKELY(process->isStarted.acquire()) || startIfPossible();
}

// From now on every call goes the slow way. False if the kernel refuses.
bool shutGates();

} // namespace secheap::bind
