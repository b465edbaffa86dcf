#include "Handover.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace secheap::handover {

StringRef valueOf(const Module &M, StringRef Setting) {
  for (const Function &F : M)
    if (F.hasFnAttribute(Setting))
      return F.getFnAttribute(Setting).getValueAsString();
  return {};
}

bool erase(Module &M) {
  bool Changed = false;
  for (StringRef Setting : {StrictFields, Level, IgnoreLists}) {
    if (valueOf(M, Setting).empty())
      continue;
    Changed = true;
    for (Function &F : M) {
      F.removeFnAttr(Setting);
      for (Instruction &I : instructions(F))
        if (auto *Call = dyn_cast<CallBase>(&I))
          Call->removeFnAttr(Setting);
    }
  }
  return Changed;
}

} // namespace secheap::handover
