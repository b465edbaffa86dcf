// The pass runs twice in a pipeline, because the optimizer both hides and reveals.
#pragma once

#include "llvm/IR/PassManager.h"

namespace secheap {

enum class Stage : uint8_t {
  /// Before the optimizer: rewrites only the calls that it would dissolve into plain stores.
  Early,
  /// After it: rewrites what is left, so that folding, SROA and _FORTIFY_SOURCE work as ever.
  Late,
};

class SecHeapPass : public llvm::PassInfoMixin<SecHeapPass> {
public:
  explicit SecHeapPass(Stage When) : When(When) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &Analyses) const;
  static bool isRequired() { return true; }

private:
  Stage When;
};

} // namespace secheap
