// Checks loads and stores against the block of the pointer that they derive from.
#pragma once

#include "GroupTable.h"
#include "Level.h"

#include "llvm/IR/PassManager.h"

namespace secheap {

/// Does nothing to a function that it has seen before. Returns whether it changed \p F.
bool checkAccesses(llvm::Function &F, Level Chosen, GroupTable &Table,
                   llvm::FunctionAnalysisManager &Analyses);

} // namespace secheap
