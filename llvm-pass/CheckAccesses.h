// Adds the checks of loads and stores that the module's level asks for.
#pragma once

#include "llvm/IR/PassManager.h"

namespace secheap {

void checkAccesses(llvm::Module &M, llvm::FunctionAnalysisManager &Analyses);

} // namespace secheap
