// Where this copy of the runtime stands among the process's allocators, and among its other copies.
#pragma once

#include "backend/host/host.h"
#include "entry/api.h"

namespace secheap::entry {

// What one copy offers the others, which find it by Module::runtimeCopy. They may be of another
// release, so a change to this needs a new SECHEAP_NOTE_TYPE.
struct Copy {
  void (*start)();
  backend::host::Functions heap;
#define SECHEAP_API_MEMBER(name, result, parameters) result(*name) parameters;
  SECHEAP_API(SECHEAP_API_MEMBER)
};

struct Standing {
  enum Role : uint8_t {
    Owner,  // Its malloc is the process's.
    Behind, // Another malloc comes first, which may be a wrapper that calls ours.
    Guest,  // It has no heap, and passes calls on to `host`.
  } role;
  bool speaks = true;              // No other copy prints the help and the warnings.
  const Copy *heapOwner = nullptr; // The other copy that has the heap.
  backend::host::Functions host = {};
};

// Starts the serving copy first, if that is another: libc's symbols then lead to its checks.
Standing findStanding();

} // namespace secheap::entry
