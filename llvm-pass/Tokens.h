// Carries each allocation's type token from the frontend, through the optimizer, to the late stage.
#pragma once

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/PassManager.h"
#include "llvm/IR/ValueHandle.h"

#include <memory>
#include <vector>

namespace secheap {

/// Turns the frontend's assumptions (see Handover.h) into an attribute of each allocation call.
/// Returns whether there were any.
bool attachTokens(llvm::Module &M);

/// The `facts` of an allocation call.
uint64_t tokenOf(const llvm::CallBase &Call);

/// The optimizer makes calloc of malloc and memset, and malloc of realloc(NULL), and the new call
/// has no token. Each run of this pass gives back those that were lost since the run before.
class KeepTokensPass : public llvm::PassInfoMixin<KeepTokensPass> {
public:
  llvm::PreservedAnalyses run(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);

private:
  struct TypedCall {
    llvm::WeakTrackingVH Call;
    llvm::Attribute Token;
  };
  /// Shared by the copies of this pass in a pipeline.
  std::shared_ptr<std::vector<TypedCall>> Seen = std::make_shared<std::vector<TypedCall>>();
};

} // namespace secheap
