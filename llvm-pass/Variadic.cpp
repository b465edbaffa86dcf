#include "Variadic.h"

#include "Classify.h"
#include "Rewrite.h"
#include "secheap/abi.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"

using namespace llvm;

namespace secheap {

static Value *listFormOf(const KnownCall &Known) {
  Module &M = *Known.Call->getModule();
  Prototype Type = Known.Info->Type;
  Type.Parameters.push_back(ValueKind::Pointer);
  Type.IsVariadic = false;
  return M.getOrInsertFunction(Known.Info->ListForm, functionType(Type, M)).getCallee();
}

/// The call as the source made it, but of \p Callee.
static CallBase *emitPlainCall(const KnownCall &Known, Value *Callee, IRBuilderBase &Builder) {
  CallBase &Entry = *Known.Call;
  FunctionType *Type = functionType(Known.Info->Type, *Entry.getModule());
  SmallVector<Value *, 8> Arguments(drop_begin(Entry.args(), NumEntryArguments));
  CallBase *Plain = emitLike(Entry, {Type, Callee}, Arguments, Builder);

  // These also say how a structure is passed.
  SmallVector<AttributeSet, 8> Parameters;
  for (unsigned Index = NumEntryArguments; Index < Entry.arg_size(); ++Index)
    Parameters.push_back(Entry.getAttributes().getParamAttrs(Index));
  Plain->setAttributes(AttributeList::get(Entry.getContext(), Entry.getAttributes().getFnAttrs(),
                                          Entry.getAttributes().getRetAttrs(), Parameters));
  return Plain;
}

static void bypass(const KnownCall &Known) {
  CallBase &Entry = *Known.Call;
  IRBuilder<> Builder(&Entry);
  PointerType *Ptr = Builder.getPtrTy();
  CallInst *Other =
      Builder.CreateCall(Entry.getModule()->getOrInsertFunction(
                             (Twine(abi::kOtherPrefix) + Known.Info->Name).str(), Ptr, Ptr),
                         Entry.getArgOperand(CalleeArgument));
  Other->setDoesNotThrow();
  Entry.setArgOperand(CalleeArgument, listFormOf(Known));

  // LLVM's utility makes the branch, with a copy of the plain call on the side where it is null.
  CallBase *Plain = emitPlainCall(Known, Other, Builder);
  Entry.replaceAllUsesWith(Plain);
  Entry.removeFromParent();
  CallBase &Copy = versionCallSite(*Plain, ConstantPointerNull::get(Ptr),
                                   MDBuilder(Builder.getContext()).createLikelyBranchWeights());
  Entry.insertInto(Copy.getParent(), Copy.getIterator());
  if (auto *Invoke = dyn_cast<InvokeInst>(&Entry))
    Invoke->setNormalDest(cast<InvokeInst>(Copy).getNormalDest());
  Copy.replaceAllUsesWith(&Entry);
  Copy.eraseFromParent();
}

bool bypassForOtherCallees(Function &F) {
  bool Changed = false;
  for (const KnownCall &Known : knownCallsIn(F)) {
    // The list form as its callee shows that an earlier run has been here.
    if (Known.Shape == KnownCall::Form::EntryPoint && Known.Info->Type.IsVariadic &&
        Known.Call->getArgOperand(CalleeArgument)->getName() != StringRef(Known.Info->ListForm)) {
      bypass(Known);
      Changed = true;
    }
  }
  return Changed;
}

} // namespace secheap
