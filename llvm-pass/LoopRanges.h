// Tests the whole range of a counted loop once. If that passes, a copy of the loop runs without
// those checks. If not, the loop runs with them, as it may leave before it gets that far.
#pragma once

#include "Level.h"

#include "llvm/IR/PassManager.h"

namespace secheap {

/// Leaves the accesses of the copies marked as needing no check. Invalidates the analyses of \p F.
void versionCountedLoops(llvm::Function &F, Level Chosen, llvm::FunctionAnalysisManager &Analyses);

} // namespace secheap
