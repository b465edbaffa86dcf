#include "OptOut.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace secheap {

static bool optsOut(const Function &F) {
  return F.hasFnAttribute(Attribute::DisableSanitizerInstrumentation);
}

bool isOptedOut(const Instruction &I) {
  return I.hasMetadata(LLVMContext::MD_nosanitize) || optsOut(*I.getFunction());
}

bool markOptedOutCalls(Function &F) {
  if (!optsOut(F))
    return false;
  for (Instruction &I : instructions(F))
    if (isa<CallBase>(I))
      I.setNoSanitizeMetadata();
  return true;
}

PreservedAnalyses MarkOptOutsPass::run(Function &F, FunctionAnalysisManager & /*Analyses*/) {
  markOptedOutCalls(F);
  return PreservedAnalyses::all(); // No analysis reads the mark.
}

} // namespace secheap
