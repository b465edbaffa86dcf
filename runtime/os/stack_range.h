// Where stacks lie. Nothing here allocates, locks or needs /proc.
#pragma once

#include "base/bits.h"
#include "base/range.h"
#include "os/memory.h"

namespace secheap::os {

// No stack is followed further than this.
inline constexpr size_t kMostStackBytes = 1024 * kMiB;

SECHEAP_INLINE uintptr_t stackPointer() {
  uintptr_t pointer;
#if defined(__x86_64__)
  asm("mov %%rsp, %0" : "=r"(pointer));
#else
  asm("mov %0, sp" : "=r"(pointer));
#endif
  return pointer;
}

// Once, at start-up. This alone takes a lock: the loader's.
void measureThreadLocals();

// From `pointer` to the top of the calling thread's own stack. Empty if `pointer` lies elsewhere,
// as on most signal stacks and coroutines.
Range ownStackAbove(uintptr_t pointer);

// Whether the address is in the stack of any thread. Slow where it is not.
bool isInThreadStack(uintptr_t address);

} // namespace secheap::os
