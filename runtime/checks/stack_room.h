// check_stack and heap_or_stack_only: what libc may write outside the heap.
#pragma once

#include "report/unwind/walk.h"

namespace secheap::checks {

// The bytes from `address` up to the next saved register or return address on the calling thread's
// stack. map::kUnbounded for any other address, and wherever there is doubt.
size_t roomInFrame(uintptr_t address, const report::unwind::Registers &start);

// Whether the address is on any thread's stack, or in a frame of the running coroutine or handler.
bool isOnStack(uintptr_t address);

} // namespace secheap::checks
