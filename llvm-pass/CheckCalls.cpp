#include "CheckCalls.h"

#include "InlineLookup.h"
#include "secheap/inline_abi.h"

#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace secheap {

/// An empty function of (origin, pointer, group), with \p Builder inside it.
static Function *startHelper(Module &M, StringRef Name, IRBuilderBase &Builder) {
  Type *Ptr = Builder.getPtrTy();
  Function *Helper = Function::createWithDefaultAttr(
      FunctionType::get(Builder.getVoidTy(), {Ptr, Ptr, Ptr}, false), GlobalValue::InternalLinkage,
      0, Name, &M);
  Helper->setCallingConv(CallingConv::PreserveMost);
  Helper->setUWTableKind(UWTableKind::Default); // Reports unwind through it.
  for (Attribute::AttrKind Kind :
       {Attribute::NoInline, Attribute::NoUnwind, Attribute::DisableSanitizerInstrumentation})
    Helper->addFnAttr(Kind);
  Builder.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Helper));
  return Helper;
}

static void emitCallOf(Function *Helper, ArrayRef<Value *> Arguments, IRBuilderBase &Builder) {
  CallInst *Call = Builder.CreateCall(Helper, Arguments);
  Call->setCallingConv(Helper->getCallingConv());
  Call->setCannotMerge(); // Each keeps its own line.
  Call->setTailCallKind(CallInst::TCK_NoTail);
}

/// \p Depth is how many frames of helpers lie between the program and the runtime.
static Function *coldHelper(Module &M, unsigned Depth) {
  std::string Name = "secheap.cold" + std::to_string(Depth);
  if (Function *Known = M.getFunction(Name))
    return Known;
  IRBuilder<> Builder(M.getContext());
  Function *Helper = startHelper(M, Name, Builder);
  Helper->addFnAttr(Attribute::Cold);
  Type *Ptr = Builder.getPtrTy();
  FunctionCallee Judge = M.getOrInsertFunction(abi::v2::kCheck, Builder.getVoidTy(), Ptr, Ptr, Ptr,
                                               Builder.getInt32Ty());
  Builder
      .CreateCall(
          Judge, {Helper->getArg(0), Helper->getArg(1), Helper->getArg(2), Builder.getInt32(Depth)})
      ->setTailCallKind(CallInst::TCK_NoTail);
  Builder.CreateRetVoid();
  return Helper;
}

static Function *checkHelper(Module &M) {
  constexpr StringLiteral Name = "secheap.check";
  if (Function *Known = M.getFunction(Name))
    return Known;
  IRBuilder<> Builder(M.getContext());
  Function *Helper = startHelper(M, Name, Builder);
  Value *Origin = Helper->getArg(0);
  Value *Pointer = Helper->getArg(1);
  Value *Group = Helper->getArg(2);
  auto Field = [&](size_t Offset) {
    Value *Place = Builder.CreatePtrAdd(Group, Builder.getInt64(Offset));
    return Builder.CreateSExt(Builder.CreateLoad(Builder.getInt32Ty(), Place),
                              Builder.getInt64Ty());
  };
  BlockBounds Block = emitLookup(Origin, Builder).Bounds;
  Value *Low = Field(offsetof(abi::v2::Group, low));
  Value *Lowest = Builder.CreateAdd(Builder.CreatePtrToInt(Pointer, Builder.getInt64Ty()), Low);
  Value *Bytes = Builder.CreateSub(Field(offsetof(abi::v2::Group, high)), Low);

  BasicBlock *Failed = BasicBlock::Create(M.getContext(), "", Helper);
  BasicBlock *Done = BasicBlock::Create(M.getContext(), "", Helper);
  Builder.CreateCondBr(emitLeaves(Block, Lowest, Bytes, Builder), Failed, Done,
                       MDBuilder(M.getContext()).createUnlikelyBranchWeights());
  Builder.SetInsertPoint(Failed);
  emitCallOf(coldHelper(M, 2), {Origin, Pointer, Group}, Builder);
  Builder.CreateBr(Done);
  Builder.SetInsertPoint(Done);
  Builder.CreateRetVoid();
  return Helper;
}

void emitColdCall(Constant *Group, Value *Origin, Value *Pointer, IRBuilderBase &Builder) {
  emitCallOf(coldHelper(*Builder.GetInsertBlock()->getModule(), 1), {Origin, Pointer, Group},
             Builder);
}

void emitOutlinedCheck(Constant *Group, Value *Origin, Value *Pointer, IRBuilderBase &Builder) {
  emitCallOf(checkHelper(*Builder.GetInsertBlock()->getModule()), {Origin, Pointer, Group},
             Builder);
}

} // namespace secheap
