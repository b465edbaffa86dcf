// Variable arguments cannot be passed on, so an entry point that takes them always ends in libc. A
// call that is bound to the program's own function, or to a --wrap mock, must go round it.
#pragma once

#include "llvm/IR/Function.h"

namespace secheap {

/// Makes each such call ask the runtime first: see secheap/abi.h. It adds branches, so it runs
/// after the optimizer. Returns whether it changed \p F.
bool bypassForOtherCallees(llvm::Function &F);

} // namespace secheap
