// Emits the reading of the page map, and the call for when a check fails: see secheap/inline_abi.h.
#pragma once

#include "llvm/IR/IRBuilder.h"

namespace secheap {

/// Two i64 values. Outside the heap they cover all addresses, and in no live block the size is 0.
struct BlockBounds {
  llvm::Value *Start;
  llvm::Value *Size;
};

/// Has no branch, and is safe for any value of \p Pointer, so it may run ahead of its use.
BlockBounds emitLookup(llvm::Value *Pointer, llvm::IRBuilderBase &Builder);

/// An i1: whether \p Bytes from the i64 \p Address on leave the block. \p Bytes must not be 0.
llvm::Value *emitLeaves(BlockBounds Block, llvm::Value *Address, llvm::Value *Bytes,
                        llvm::IRBuilderBase &Builder);

void emitColdCall(llvm::Value *Site, llvm::Value *Origin, llvm::Value *Address, uint64_t Bytes,
                  bool Writes, llvm::IRBuilderBase &Builder);

} // namespace secheap
