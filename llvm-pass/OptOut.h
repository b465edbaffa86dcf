// Code that asked not to be checked. The request is made of a function but has to outlast
// inlining, so it is copied to the instructions.
#pragma once

#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/PassManager.h"

namespace secheap {

/// Marks the functions that the frontend annotated or an ignore list names. Returns whether the
/// module changed.
bool adoptOptOuts(llvm::Module &M);

bool optsOut(const llvm::Function &F);
/// Also true if it opted out of AddressSanitizer, whose reasons hold for our loads and stores too.
bool optsOutOfAccesses(const llvm::Function &F);
/// Whether \p F is compiled here from IR, and has not opted out of the checks of accesses.
bool hasCheckedAccesses(const llvm::Function &F);
bool optsOut(const llvm::GlobalVariable &Global);
bool isOptedOut(const llvm::Instruction &I);

/// Marks the calls of a function that opted out. Returns whether it did.
bool markOptedOutCalls(llvm::Function &F);

/// Repeats the marking for the calls that the optimizer made, such as a memset for a loop.
struct MarkOptOutsPass : llvm::PassInfoMixin<MarkOptOutsPass> {
  static llvm::PreservedAnalyses run(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);
  static bool isRequired() { return true; }
};

} // namespace secheap
