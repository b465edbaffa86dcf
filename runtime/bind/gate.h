// Which way malloc and free take: the plain fast path, the same path with the defences' steps in
// it, the allocator's direct path, or its table.
#pragma once

#include "heap/heap.h"

namespace secheap::bind {

// Sizes below these have a class that a queue may serve. Both are 0 while the gate is shut.
struct SizeGate {
  Atomic<size_t> fine;
  Atomic<size_t> coarse;

  SECHEAP_INLINE bool admits(size_t size, size_t &sizeClass) const {
    if (SECHEAP_LIKELY(size < fine.load())) {
      sizeClass = heap::detail::kFine[size];
      asm("" : "+r"(sizeClass)); // Or the two lookups would become one, with a variable shift.
      return true;
    }
    if (size >= coarse.load())
      return false;
    sizeClass = heap::detail::kCoarse[size];
    return true;
  }
};

struct Gate {
  SizeGate allocation;
  Atomic<bool> freesPlainly;
  Atomic<bool> takesSteps; // Wherever the plain path is shut.
  Atomic<bool> isServed;
  Atomic<decltype(heap::DirectPaths::allocate)> allocateDirectly;
  Atomic<decltype(heap::DirectPaths::release)> releaseDirectly;

  void set(heap::FastPaths paths, heap::DirectPaths direct = {}) {
    using heap::FastPaths;
    const bool open = paths == FastPaths::Plain || paths == FastPaths::WithStepsAtFree;
    allocation.fine.store(open ? heap::detail::kFineLimit : 0);
    allocation.coarse.store(open ? heap::kLargeSize : 0);
    freesPlainly.store(paths == FastPaths::Plain);
    isServed.store(paths == FastPaths::Served);
    takesSteps.store(paths == FastPaths::WithSteps || paths == FastPaths::WithStepsAtFree);
    // These release what start-up made for them.
    allocateDirectly.release(direct.allocate);
    releaseDirectly.release(direct.release);
  }
};

} // namespace secheap::bind
