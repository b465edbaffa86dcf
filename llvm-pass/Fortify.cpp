#include "Fortify.h"

#include "CallTable.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace secheap {

static bool isFortifyWrapper(const Function &F) {
  if (F.isDeclaration() || !F.hasFnAttribute(Attribute::AlwaysInline))
    return false;
  // clang keeps the function's name, unless it is a builtin: then the wrapper is `NAME.inline`.
  StringRef Name = F.getName();
  if (F.hasAvailableExternallyLinkage() || Name.consume_back(".inline"))
    return findRow(Name) != nullptr;
  // Since glibc 2.40 they are static overloads: _ZL6strcpyPcU17pass_object_size1PKc.
  size_t Length = 0;
  return Name.consume_front("_ZL") && !Name.consumeInteger(10, Length) &&
         Name.contains("_object_size") && findRow(Name.take_front(Length)) != nullptr;
}

bool inlineFortifyWrappers(Module &M) {
  bool Changed = false;
  for (Function &Wrapper : make_early_inc_range(M)) {
    if (!isFortifyWrapper(Wrapper))
      continue;
    // A body without locations takes that of each call, where a report should point.
    stripDebugInfo(Wrapper);
    Changed = true;

    SmallVector<CallBase *, 16> Calls;
    for (Use &U : Wrapper.uses()) {
      auto *Call = dyn_cast<CallBase>(U.getUser());
      if (Call && Call->isCallee(&U) && Call->getCalledFunction() &&
          Call->getFunction() != &Wrapper)
        Calls.push_back(Call);
    }
    for (CallBase *Call : Calls) {
      InlineFunctionInfo Inlined;
      InlineFunction(*Call, Inlined);
    }
    if (Wrapper.use_empty())
      Wrapper.eraseFromParent();
  }
  return Changed;
}

} // namespace secheap
