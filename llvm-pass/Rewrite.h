// Turns calls into calls of the runtime's entry points, as secheap/abi.h lays down.
#pragma once

#include "Classify.h"
#include "Objects.h"
#include "Sites.h"

namespace secheap {

/// A call or an invoke, as \p Old is, and with its bundles.
llvm::CallBase *emitLike(llvm::CallBase &Old, llvm::FunctionCallee Callee,
                         llvm::ArrayRef<llvm::Value *> Arguments, llvm::IRBuilderBase &Builder);

/// Replaces a direct call or an intrinsic, which is erased.
void rewriteCall(const KnownCall &Known, const ObjectFinder &Objects, SiteTable &Sites);

/// Gives a call that was rewritten earlier the bounds that inlining has since brought into sight.
/// Returns whether there were any.
bool refineBounds(const KnownCall &Known, const ObjectFinder &Objects, SiteTable &Sites);

} // namespace secheap
