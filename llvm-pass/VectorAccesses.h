// The intrinsics that load and store: LLVM's masked ones, and those of x86 and AArch64.
#pragma once

#include "Accesses.h"

namespace secheap {

/// One for each lane of a masked access. Emits their addresses and guards before \p I.
MemoryAccesses emitVectorAccessesOf(llvm::Instruction &I, Level Chosen);

} // namespace secheap
