#include "CheckCalls.h"

#include "InlineLookup.h"
#include "secheap/inline_abi.h"

#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace secheap {

constexpr StringLiteral ColdPrefix = "secheap.cold";

using Values = SmallVector<Value *, 4>;

static FunctionType *typeTaking(ArrayRef<Value *> Arguments) {
  SmallVector<Type *, 4> Types(map_range(Arguments, [](Value *V) { return V->getType(); }));
  return FunctionType::get(Type::getVoidTy(Arguments.front()->getContext()), Types, false);
}

/// Calls the module's helper of that name. If there is none yet, \p Fill writes its body.
static CallInst *emitCallOf(const Twine &Name, ArrayRef<Value *> Arguments, IRBuilderBase &Caller,
                            function_ref<void(Function &, IRBuilderBase &)> Fill) {
  Module &M = *Caller.GetInsertBlock()->getModule();
  Function *Helper = M.getFunction(Name.str());
  if (!Helper) {
    Helper = Function::createWithDefaultAttr(typeTaking(Arguments), GlobalValue::InternalLinkage, 0,
                                             Name, &M);
    Helper->setCallingConv(CallingConv::PreserveMost);
    Helper->setUWTableKind(UWTableKind::Default); // Reports unwind through it.
    for (Attribute::AttrKind Kind :
         {Attribute::NoInline, Attribute::NoUnwind, Attribute::DisableSanitizerInstrumentation})
      Helper->addFnAttr(Kind);
    IRBuilder<> Builder(BasicBlock::Create(M.getContext(), "", Helper));
    Builder.SetInsertPoint(Builder.CreateRetVoid());
    Fill(*Helper, Builder);
  }
  CallInst *Call = Caller.CreateCall(Helper, Arguments);
  Call->setCallingConv(Helper->getCallingConv());
  Call->setCannotMerge(); // Each keeps its own line.
  Call->setTailCallKind(CallInst::TCK_NoTail);
  return Call;
}

/// \p Arguments are those of \p Entry, but that a pointer which is its own origin stands once.
static CallInst *emitCallOfRuntime(const Twine &Suffix, StringRef Entry,
                                   ArrayRef<Value *> Arguments, IRBuilderBase &Caller) {
  auto Fill = [&](Function &Helper, IRBuilderBase &Builder) {
    Helper.addFnAttr(Attribute::Cold);
    Helper.setOnlyAccessesInaccessibleMemory();
    Values Passed(make_pointer_range(Helper.args()));
    if (Passed.size() == 2)
      Passed.insert(Passed.begin(), Helper.getArg(0));
    Builder.CreateCall(Helper.getParent()->getOrInsertFunction(Entry, typeTaking(Passed)), Passed)
        ->setTailCallKind(CallInst::TCK_NoTail);
  };
  return emitCallOf(ColdPrefix + Suffix, Arguments, Caller, Fill);
}

static CallInst *emitCallOfCheck(ArrayRef<Value *> Arguments, IRBuilderBase &Builder) {
  return emitCallOfRuntime(Twine(Arguments.size()), abi::v2::kCheck, Arguments, Builder);
}

void startColdPath(Value *Fails, IRBuilderBase &Builder) {
  Builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(Fails, Builder.GetInsertPoint(), /*Unreachable=*/false,
                                MDBuilder(Builder.getContext()).createUnlikelyBranchWeights()));
}

void emitColdCall(Constant *Group, Value *Origin, Value *Pointer, IRBuilderBase &Builder) {
  emitCallOfCheck(Pointer == Origin ? Values{Origin, Group} : Values{Origin, Pointer, Group},
                  Builder);
}

void emitColdCall(Constant *Group, const StaticObject &Object, Value *Pointer,
                  IRBuilderBase &Builder) {
  // Members are checked before the optimizer, which may change their helper's parameters.
  emitCallOfRuntime(Object.Kind == abi::BoundKind::Field ? ".member" : ".object",
                    abi::v2::kCheckWithin, {Object.Base, Pointer, Group, Object.emitSize(Builder)},
                    Builder);
}

bool isColdCall(const CallBase &Call) {
  return Call.getCalledOperand()->getName().starts_with(ColdPrefix);
}

static void fillOutlinedCheck(Function &Helper, IRBuilderBase &Builder) {
  Values Arguments(make_pointer_range(Helper.args()));
  auto Field = [&](size_t Offset) {
    Value *Place = Builder.CreatePtrAdd(Arguments.back(), Builder.getInt64(Offset));
    return Builder.CreateSExt(Builder.CreateLoad(Builder.getInt32Ty(), Place),
                              Builder.getInt64Ty());
  };
  Lookup Found = emitLookup(Arguments.front(), Builder);
  Value *High = Field(offsetof(abi::v2::Group, high));
  if (Arguments.size() == 2) {
    startColdPath(Builder.CreateICmpSLT(Found.Room, High), Builder);
  } else {
    Value *Low = Field(offsetof(abi::v2::Group, low));
    Value *Lowest =
        Builder.CreateAdd(Builder.CreatePtrToInt(Arguments[1], Builder.getInt64Ty()), Low);
    startColdPath(emitLeaves(Found.Bounds, Lowest, Builder.CreateSub(High, Low), Builder), Builder);
  }
  // A jump, so that one frame lies between the program and the runtime either way.
  Instruction *Onward = &*Builder.GetInsertPoint();
  emitCallOfCheck(Arguments, Builder)->setTailCallKind(CallInst::TCK_MustTail);
  Builder.CreateRetVoid();
  Onward->eraseFromParent();
}

void emitOutlinedCheck(Constant *Group, Value *Origin, Value *Pointer, int64_t Low,
                       IRBuilderBase &Builder) {
  Values Arguments =
      Pointer == Origin && Low >= 0 ? Values{Origin, Group} : Values{Origin, Pointer, Group};
  emitCallOf("secheap.check" + Twine(Arguments.size()), Arguments, Builder, fillOutlinedCheck);
}

} // namespace secheap
