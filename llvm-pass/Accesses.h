// Which instructions touch memory, and which pointer each address derives from.
#pragma once

#include "Level.h"
#include "secheap/inline_abi.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ValueHandle.h"

namespace secheap {

struct MemoryAccess {
  llvm::Instruction *At;
  llvm::Value *Address;
  uint64_t Bytes;
  bool Writes;
  llvm::Value *Guard = nullptr;  ///< Whether it happens, as for a lane of a masked access.
  llvm::Value *Origin = nullptr; ///< For a lane of a gather: what all lanes derive from.
  abi::v2::Use Use = abi::v2::Use::Plain;
};
using MemoryAccesses = llvm::SmallVector<MemoryAccess, 2>;

/// The accesses of \p I that \p Chosen covers, apart from those of vector intrinsics.
MemoryAccesses plainAccessesOf(llvm::Instruction &I, Level Chosen);

/// After this, bounds that were looked up before may be those of a freed block.
bool mayFree(const llvm::Instruction &I);

/// Follows address arithmetic back to where a pointer came from.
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
