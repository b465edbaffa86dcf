// Takes call stacks.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace secheap::report {

inline constexpr size_t kMostFrames = 32;

struct Stack {
  uintptr_t pcs[kMostFrames]; // addresses inside each call instruction, innermost first
  size_t count;
};

// Starts at the caller of the runtime: the runtime's own frames are left out.
void captureStack(Stack &stack);

// Starts at the instruction that a signal interrupted. `signalContext` is a ucontext_t.
void captureStackAt(Stack &stack, const void *signalContext);

} // namespace secheap::report
