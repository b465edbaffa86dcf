// Calls that check a group of accesses. They keep the general registers, so that the code around
// them need not.
#pragma once

#include "llvm/IR/IRBuilder.h"

namespace secheap {

/// Has the runtime judge the group, after an inline check failed.
void emitColdCall(llvm::Constant *Group, llvm::Value *Origin, llvm::Value *Pointer,
                  llvm::IRBuilderBase &Builder);

/// The lookup, the test and the cold call in one: slower than inline, but a tenth of the code.
void emitOutlinedCheck(llvm::Constant *Group, llvm::Value *Origin, llvm::Value *Pointer,
                       llvm::IRBuilderBase &Builder);

} // namespace secheap
