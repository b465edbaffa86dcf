// The calls that the frontend puts around array members: see Markers.h.
#pragma once

#include "llvm/IR/InstrTypes.h"

namespace secheap {

/// \p V if it is such a call, or else null.
llvm::CallBase *asFieldMarker(llvm::Value *V);

/// Returns whether there were any.
bool removeFieldMarkers(llvm::Module &M);

} // namespace secheap
