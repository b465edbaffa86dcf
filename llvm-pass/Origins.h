// Follows address arithmetic back to where a pointer came from.
#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/ValueHandle.h"

namespace secheap {

class Origins {
public:
  /// Null if the address cannot be in any object. Where it has several origins, this adds a phi or
  /// a select that carries the right one along.
  llvm::Value *of(llvm::Value *Address);

private:
  llvm::Value *find(llvm::Value *Pointer);
  llvm::Value *carry(llvm::Instruction &Merge);

  llvm::DenseMap<llvm::Value *, llvm::WeakTrackingVH> Known;
};

} // namespace secheap
