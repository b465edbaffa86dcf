// Emits the reading of the page map: see secheap/inline_abi.h.
#pragma once

#include "Objects.h"

#include "llvm/IR/IRBuilder.h"

namespace secheap {

/// Two i64 values. Where nothing is known they cover all addresses, and in no live block the size
/// is 0.
struct BlockBounds {
  llvm::Value *Start;
  llvm::Value *Size;
};

struct Lookup {
  BlockBounds Bounds;
  llvm::Value *Room;      ///< From the pointer to the block's end; negative beyond it.
  llvm::Value *StateWord; ///< Where the slot's state lies, which a free or a resize changes.
  llvm::Value *State;
};

/// Has no branch, and is safe for any value of \p Pointer, so it may run ahead of its use.
Lookup emitLookup(llvm::Value *Pointer, llvm::IRBuilderBase &Builder);

/// For a lookup of which only these parts were passed on.
Lookup emitRestOfLookup(llvm::Value *Pointer, BlockBounds Block, llvm::Value *StateWord,
                        llvm::IRBuilderBase &Builder);

BlockBounds emitBounds(const StaticObject &Object, llvm::IRBuilderBase &Builder);

/// An i1: whether the block was freed or resized since.
llvm::Value *emitHasChanged(const Lookup &Earlier, llvm::IRBuilderBase &Builder);

/// The same bounds, or empty ones if the block has changed.
Lookup emitRenewal(Lookup Earlier, llvm::IRBuilderBase &Builder);

/// An i1: whether \p Bytes from the i64 \p Address on leave the block. \p Bytes must not be 0.
llvm::Value *emitLeaves(BlockBounds Block, llvm::Value *Address, llvm::Value *Bytes,
                        llvm::IRBuilderBase &Builder);

/// The same for the bytes from \p Pointer + \p Low up to \p Pointer + \p High.
llvm::Value *emitRangeLeaves(BlockBounds Block, llvm::Value *Pointer, llvm::Value *Low,
                             llvm::Value *High, llvm::IRBuilderBase &Builder);

} // namespace secheap
