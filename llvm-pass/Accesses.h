// Which instructions touch memory.
#pragma once

#include "Level.h"
#include "secheap/inline_abi.h"

#include "llvm/IR/Instructions.h"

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

} // namespace secheap
