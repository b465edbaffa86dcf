// An access to a stack or global object needs no check if its every possible index is in range.
#pragma once

#include "Level.h"

#include "llvm/IR/PassManager.h"

namespace secheap {

/// Marks those accesses.
void excuseProvenIndices(llvm::Function &F, Level Chosen, llvm::FunctionAnalysisManager &Analyses);

} // namespace secheap
