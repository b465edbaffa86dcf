// Start-up. It runs at the first allocation or in the runtime's constructor, whichever is first.
#pragma once

#include "backend/backend.h"
#include "os/memory.h"

namespace secheap::entry {

struct Copy;

struct Process {
  // Until start-up, functions that run it and then try again.
  backend::Backend backend;
  // The process's malloc and all its operators new and delete are this runtime's.
  bool ownsNew;
  // Another copy of the runtime, if that has the heap.
  const Copy *server = nullptr;
};

extern SECHEAP_HIDDEN os::Sealed<Process> process;

void ensureStarted();

} // namespace secheap::entry
