// clang accesses a bit-field through a word that holds its neighbours too. Where the program has
// allocated only the first part of a structure, that word may leave the block.
#pragma once

#include "llvm/IR/Function.h"

namespace secheap {

/// Makes each such access end with the last byte of its field. For IR as clang made it.
void narrowBitFields(llvm::Function &F);

} // namespace secheap
