// Tells the runtime of the local objects whose addresses escape, for as long as each lives. They
// stay on the stack, where collectors and debuggers expect them, and get a little padding around
// them.
#pragma once

#include "Exposure.h"

#include "llvm/IR/Instructions.h"

namespace secheap {

using Locals = llvm::SmallVector<llvm::AllocaInst *, 4>;

/// Before the checks of accesses are added, which would seem to let every address escape.
Locals chooseLocals(llvm::Function &F, Exposures &Exposed);

/// After them, since it changes the objects' sizes.
void recordLocals(llvm::Function &F, const Locals &Chosen);

} // namespace secheap
