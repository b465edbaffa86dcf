// Where this copy of the runtime stands among the process's allocators, and among its other copies.
#pragma once

#include "bind/copy.h"

namespace secheap::bind {

struct Standing {
  enum Role : uint8_t {
    Owner,   // Lookups find its malloc first.
    Adopter, // They find libc's, though the program asked for the runtime. It takes libc's place.
    Behind,  // Another malloc comes first, which may be a wrapper that calls ours.
    Guest,   // It has no heap, and passes calls on to the host's.
  };
  // Whose functions a guest calls. Next is what the process would have without the runtime.
  enum Host : uint8_t { Process, Libc, Sanitizer, OtherCopy, Next, Heaptrack };

  Role role = Owner;
  Host host = Process;
  bool speaks = true;              // No other copy prints the help and the warnings.
  bool hasStaticTls = true;        // Only dlmopen brings a heap after the program has started.
  const Copy *heapOwner = nullptr; // The other copy that has the heap.
  Text rival;                      // A library whose allocator keeps the heap from the runtime.
  const char *tool = nullptr;      // What the runtime stands aside for.
  bool isExempt = false;

  bool hasHeap() const { return role != Guest; }
  bool leavesAllocator() const { return host == Next || host == Heaptrack; }
  bool ownsMalloc() const { return role == Owner || role == Adopter; }
};

// For a dynamic program. It reads only symbol tables, so other modules need not be relocated.
// `libcHasAllocated`: glibc's heap is in use, and its blocks cannot be mixed with ours.
Standing findStanding(bool libcHasAllocated, bool asksExemption);

// Starts the serving copy first, if that is another.
host::Functions hostOf(const Standing &standing);

} // namespace secheap::bind
