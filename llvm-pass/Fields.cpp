#include "Fields.h"

#include "Markers.h"

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace secheap {

CallBase *asFieldMarker(Value *V) {
  auto *Call = dyn_cast<CallInst>(V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->getName() == FieldMarker && Call->arg_size() == 2 ? Call : nullptr;
}

/// clang takes a marker's result to be aligned for its type, which a packed member is not.
static void forgetAlignment(Value &Pointer) {
  for (Use &U : Pointer.uses()) {
    if (isa<GetElementPtrInst>(U.getUser()))
      forgetAlignment(*U.getUser());
    else if (auto *Call = dyn_cast<CallBase>(U.getUser()); Call && Call->isArgOperand(&U))
      Call->removeParamAttr(Call->getArgOperandNo(&U), Attribute::Alignment);
  }
}

bool removeFieldMarkers(Module &M) {
  Function *Marker = M.getFunction(FieldMarker);
  if (!Marker)
    return false;
  for (User *U : make_early_inc_range(Marker->users())) {
    if (CallBase *Call = asFieldMarker(U)) {
      forgetAlignment(*Call);
      Call->replaceAllUsesWith(Call->getArgOperand(0));
      Call->eraseFromParent();
    }
  }
  if (Marker->use_empty())
    Marker->eraseFromParent();
  return true;
}

} // namespace secheap
