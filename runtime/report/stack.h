// Call stacks: taking them, naming their frames, and those that blocks remember.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/text.h"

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

// What is not known is empty or 0. The texts last only as long as the visit.
struct Frame {
  uintptr_t pc, offset;
  const char *module;
  Text buildId, function, file; // the build id is in hex
  unsigned line;
};

// False if there is none, or none may be started.
bool findSymbolizer(TextBuffer &path);

// Visits inlined frames too. Without tools no process is started, and names come from the
// modules' symbol tables only.
void symbolize(const Stack &stack, bool withTools, void (*visit)(const Frame &, void *),
               void *context);

// A stack that was not recorded has no frames.
struct Origins {
  Stack allocated, freed;
};

void originsOf(uintptr_t address, Origins &origins);

} // namespace secheap::report
