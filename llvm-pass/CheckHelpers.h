// The functions that a module gets to check a group of accesses. They keep the general registers,
// so that the code around their calls need not.
#pragma once

#include "InlineLookup.h"

#include "llvm/IR/IRBuilder.h"

namespace secheap {

llvm::FunctionType *typeOfCall(llvm::Type *Result, llvm::ArrayRef<llvm::Value *> Arguments);

/// Moves \p Builder into a new block that runs, rarely, if \p Fails.
void startColdPath(llvm::Value *Fails, llvm::IRBuilderBase &Builder);

/// Has the runtime judge the group, after an inline check failed.
void emitColdCall(llvm::Constant *Group, llvm::Value *Origin, llvm::Value *Pointer,
                  llvm::IRBuilderBase &Builder);

/// The same for a group whose bounds are in sight.
void emitColdCall(llvm::Constant *Group, const StaticObject &Object, llvm::Value *Pointer,
                  llvm::IRBuilderBase &Builder);

bool isColdCall(const llvm::CallBase &Call);

/// The lookup, the test and the cold call in one: slower than inline, but a sixth of the code.
/// \p Pointer is null for a group that follows its origin.
void emitOutlinedCheck(llvm::Constant *Group, llvm::Value *Origin, llvm::Value *Pointer,
                       llvm::IRBuilderBase &Builder);

/// The lookup alone, for checks that share it. Its bounds are empty unless they are asked for.
Lookup emitOutlinedLookup(llvm::Value *Pointer, bool WithBounds, llvm::IRBuilderBase &Builder);

} // namespace secheap
