// The calls that the frontend puts around array members: see Handover.h.
#pragma once

#include "llvm/IR/InstrTypes.h"

namespace secheap {

/// \p V if it is such a call, or else null.
llvm::CallBase *asFieldMarker(llvm::Value *V);

/// Holds the loads and stores that index a marked member to it. Not for Level::Calls.
void checkIndexedFields(llvm::Module &M);

/// Returns whether there were any.
bool removeFieldMarkers(llvm::Module &M);

} // namespace secheap
