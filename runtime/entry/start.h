// Start-up. It runs at the first allocation or in the runtime's constructor, whichever is first.
#pragma once

#include "backend/backend.h"
#include "entry/gate.h"
#include "os/memory.h"

namespace secheap::entry {

struct Copy;

struct Process {
  Gate mallocGate;
  Gate newGate;
  // Until start-up, functions that run it and then try again.
  backend::Backend backend;
  bool ownsMalloc; // The process's malloc is this runtime's.
  bool ownsNew;    // So are all its operators new and delete.
  // Another copy of the runtime, if that has the heap.
  const Copy *heapOwner = nullptr;
};

extern SECHEAP_HIDDEN os::Sealed<Process> process;

void ensureStarted();

// From now on every call goes the slow way. False if the kernel refuses.
bool shutGates();

} // namespace secheap::entry
