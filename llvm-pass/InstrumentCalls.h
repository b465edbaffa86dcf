// Decides which allocation calls, libc calls and memory intrinsics go to the runtime, and at which
// stage.
#pragma once

#include "SecHeapPass.h"

namespace secheap {

/// Rewrites those whose stage it is. Returns whether the module changed.
bool instrumentCalls(llvm::Module &M, Stage When, llvm::FunctionAnalysisManager &Analyses);

} // namespace secheap
