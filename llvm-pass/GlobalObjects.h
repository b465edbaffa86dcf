// Tells the runtime of the global arrays and structures whose addresses other code may get, for as
// long as their module is loaded.
#pragma once

#include "Exposure.h"

#include "llvm/IR/Module.h"

namespace secheap {

using Globals = llvm::SmallVector<llvm::GlobalVariable *, 16>;

/// As chooseLocals and recordLocals. The second also readies the runtime for the module's locals.
Globals chooseGlobals(llvm::Module &M, Exposures &Exposed);
void recordGlobals(llvm::Module &M, const Globals &Chosen);

} // namespace secheap
