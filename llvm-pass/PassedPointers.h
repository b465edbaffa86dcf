// Pointers that go on to other code, which no longer knows where they came from: see abi::v2::Use.
#pragma once

#include "Accesses.h"

namespace secheap {

/// Those that \p I passes or makes. Each counts as an access to one byte. Emits their guards.
MemoryAccesses emitPassedPointersOf(llvm::Instruction &I, Level Chosen);

} // namespace secheap
