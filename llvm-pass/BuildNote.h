// The ELF note that records how an object was built. docs/compiler.md gives its format.
#pragma once

#include "llvm/IR/Module.h"

namespace secheap {

/// Adds the note unless the module has it. Returns whether it did.
bool addBuildNote(llvm::Module &M);

} // namespace secheap
