#include "CheckHelpers.h"

#include "secheap/inline_abi.h"

#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace secheap {

constexpr StringLiteral ColdPrefix = "secheap.cold";

using Values = SmallVector<Value *, 4>;

FunctionType *typeOfCall(Type *Result, ArrayRef<Value *> Arguments) {
  SmallVector<Type *, 4> Types(map_range(Arguments, [](Value *V) { return V->getType(); }));
  return FunctionType::get(Result, Types, false);
}

/// Calls the module's helper of that name. If there is none yet, \p Fill writes its body, which
/// starts as a bare return.
static CallInst *emitCallOf(const Twine &Name, Type *Result, ArrayRef<Value *> Arguments,
                            IRBuilderBase &Caller,
                            function_ref<void(Function &, IRBuilderBase &)> Fill) {
  Module &M = *Caller.GetInsertBlock()->getModule();
  Function *Helper = M.getFunction(Name.str());
  if (!Helper) {
    Helper = Function::createWithDefaultAttr(typeOfCall(Result, Arguments),
                                             GlobalValue::InternalLinkage, 0, Name, &M);
    Helper->setCallingConv(CallingConv::PreserveMost);
    Helper->setUWTableKind(UWTableKind::Default); // Reports unwind through it.
    for (Attribute::AttrKind Kind :
         {Attribute::NoInline, Attribute::NoUnwind, Attribute::DisableSanitizerInstrumentation})
      Helper->addFnAttr(Kind);
    IRBuilder<> Builder(BasicBlock::Create(M.getContext(), "", Helper));
    Builder.SetInsertPoint(
        Builder.CreateRet(Result->isVoidTy() ? nullptr : PoisonValue::get(Result)));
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
    FunctionType *Signature = typeOfCall(Builder.getVoidTy(), Passed);
    Builder.CreateCall(Helper.getParent()->getOrInsertFunction(Entry, Signature), Passed)
        ->setTailCallKind(CallInst::TCK_NoTail);
  };
  return emitCallOf(ColdPrefix + Suffix, Caller.getVoidTy(), Arguments, Caller, Fill);
}

/// \p Pointer is null where the origin stands for it.
static Values argumentsOfCheck(Constant *Group, Value *Origin, Value *Pointer) {
  return Pointer ? Values{Origin, Pointer, Group} : Values{Origin, Group};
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
  emitCallOfCheck(argumentsOfCheck(Group, Origin, Pointer == Origin ? nullptr : Pointer), Builder);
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
  startColdPath(Arguments.size() == 2
                    ? Builder.CreateICmpSLT(Found.Room, High)
                    : emitRangeLeaves(Found.Bounds, Arguments[1],
                                      Field(offsetof(abi::v2::Group, low)), High, Builder),
                Builder);
  // A jump, so that one frame lies between the program and the runtime either way.
  Instruction *Onward = &*Builder.GetInsertPoint();
  emitCallOfCheck(Arguments, Builder)->setTailCallKind(CallInst::TCK_MustTail);
  Builder.CreateRetVoid();
  Onward->eraseFromParent();
}

void emitOutlinedCheck(Constant *Group, Value *Origin, Value *Pointer, IRBuilderBase &Builder) {
  Values Arguments = argumentsOfCheck(Group, Origin, Pointer);
  emitCallOf("secheap.check" + Twine(Arguments.size()), Builder.getVoidTy(), Arguments, Builder,
             fillOutlinedCheck);
}

/// Calls a helper that returns three parts of the lookup, as many as x86-64 has registers for.
static Values emitPartsOfLookup(StringRef Name, Value *Pointer, Type *LastPart,
                                IRBuilderBase &Caller, function_ref<Values(const Lookup &)> Pick) {
  auto Fill = [&](Function &Helper, IRBuilderBase &Builder) {
    // It calls nothing, so it keeps vector registers of any width at no cost.
    Helper.setCallingConv(CallingConv::PreserveAll);
    Helper.setAlignment(Align(64));
    Instruction &Return = *Builder.GetInsertPoint();
    for (auto [Index, Part] : enumerate(Pick(emitLookup(Helper.getArg(0), Builder))))
      Return.setOperand(0, Builder.CreateInsertValue(Return.getOperand(0), Part, Index));
  };
  Type *Result = StructType::get(Caller.getInt64Ty(), Caller.getPtrTy(), LastPart);
  CallInst *Call = emitCallOf(Name, Result, Pointer, Caller, Fill);
  return {Caller.CreateExtractValue(Call, 0), Caller.CreateExtractValue(Call, 1),
          Caller.CreateExtractValue(Call, 2)};
}

Lookup emitOutlinedLookup(Value *Pointer, bool WithBounds, IRBuilderBase &Builder) {
  if (!WithBounds) {
    Values Parts = emitPartsOfLookup(
        "secheap.room", Pointer, Builder.getInt32Ty(), Builder,
        [](const Lookup &Found) { return Values{Found.Room, Found.StateWord, Found.State}; });
    return {{Builder.getInt64(0), Builder.getInt64(0)}, Parts[0], Parts[1], Parts[2]};
  }
  Values Parts = emitPartsOfLookup(
      "secheap.bounds", Pointer, Builder.getInt64Ty(), Builder, [](const Lookup &Found) {
        return Values{Found.Bounds.Start, Found.StateWord, Found.Bounds.Size};
      });
  return emitRestOfLookup(Pointer, {Parts[0], Parts[2]}, Parts[1], Builder);
}

} // namespace secheap
