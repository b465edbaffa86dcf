#include "Rewrite.h"

#include "OptOut.h"
#include "Prove.h"
#include "Tokens.h"

#include "llvm/IR/AttributeMask.h"
#include "llvm/Support/ModRef.h"

using namespace llvm;

namespace secheap {

/// For each of two accesses, what it must stay inside, the innermost first.
using Bounds = std::array<SmallVector<StaticObject, 2>, 2>;

static Bounds findBounds(const KnownCall &Known, const ObjectFinder &Objects) {
  Bounds Found;
  for (auto [Around, Access] : zip(Found, Known.Info->Accesses)) {
    // The member of `array[i]` may itself lie outside the array.
    for (const std::optional<StaticObject> &Object :
         {fieldAtRisk(Known, Access, Objects), Objects.findStatic(Known.argument(Access.pointer))})
      if (Object)
        Around.push_back(*Object);
  }
  return Found;
}

/// Emits abi::packBounds, and notes in \p Site what the bounds are the ends of.
static Value *emitPackedBounds(const Bounds &Found, SiteInfo &Site, IRBuilderBase &Builder) {
  auto Emit = [&](unsigned Index) -> Value * {
    if (!Found[Index].empty())
      Site.Bounds[Index] = Found[Index].front().Kind;
    uint64_t Least = abi::kNoBound;
    for (const StaticObject &Object : Found[Index])
      Least = std::min(Least, Object.constantRoom().value_or(Least));
    Value *Room = Builder.getInt64(Least);
    for (const StaticObject &Object : Found[Index])
      if (!Object.constantRoom())
        Room = Builder.CreateBinaryIntrinsic(Intrinsic::umin, Object.emitRoom(Builder), Room);
    return Room;
  };
  Value *First = Emit(0);
  return Builder.CreateOr(First, Builder.CreateShl(Emit(1), 32));
}

/// What stays true of the call as a whole. Left out is all that would let the optimizer delete it,
/// and its check with it: willreturn, speculatable and the allocator attributes.
static AttributeSet functionAttributes(const CallBase &Call) {
  AttrBuilder Kept(Call.getContext());
  for (Attribute::AttrKind Kind : {Attribute::NoUnwind, Attribute::NoFree, Attribute::Cold,
                                   Attribute::StrictFP, Attribute::NoMerge})
    if (Call.hasFnAttr(Kind))
      Kept.addAttribute(Kind);
  if (Call.hasFnAttr(Attribute::AllocSize)) {
    auto [Size, Count] = Call.getFnAttr(Attribute::AllocSize).getAllocSizeArgs();
    Kept.addAllocSizeAttr(Size + NumEntryArguments,
                          Count ? std::optional(*Count + NumEntryArguments) : std::nullopt);
  }
  MemoryEffects Effects = Call.getMemoryEffects() | MemoryEffects::inaccessibleMemOnly();
  if (Effects != MemoryEffects::unknown())
    Kept.addMemoryAttr(Effects);
  return AttributeSet::get(Call.getContext(), Kept);
}

/// The attributes go on each call, since what is known of the callee differs from call to call.
static AttributeList entryAttributes(const CallBase &Call, ArrayRef<Value *> Arguments) {
  LLVMContext &Context = Call.getContext();
  AttributeList OfCall = Call.getAttributes();
  AttributeList OfCallee = Call.getCalledFunction()->getAttributes();

  // That a buffer is large enough is the very thing to be checked.
  AttributeMask Unproven;
  Unproven.addAttribute(Attribute::Dereferenceable)
      .addAttribute(Attribute::DereferenceableOrNull)
      .addAttribute(Attribute::AllocatedPointer);

  SmallVector<AttributeSet, 8> Parameters(NumEntryArguments);
  for (auto [Index, Argument] : enumerate(Arguments.drop_front(NumEntryArguments))) {
    AttributeSet Known;
    if (Argument == Call.getArgOperand(Index))
      Known = OfCallee.getParamAttrs(Index).addAttributes(Context, OfCall.getParamAttrs(Index));
    Parameters.push_back(Known.removeAttributes(Context, Unproven));
  }
  return AttributeList::get(Context, functionAttributes(Call),
                            OfCallee.getRetAttrs().addAttributes(Context, OfCall.getRetAttrs()),
                            Parameters);
}

static Value *calleeAddress(const KnownCall &Known) {
  Value *Callee = Known.Call->getCalledOperand();
  if (Known.Shape == KnownCall::Form::Intrinsic) {
    Module &M = *Known.Call->getModule();
    Callee = M.getOrInsertFunction(Known.Info->Name, functionType(Known.Info->Type, M)).getCallee();
  }
  // Without PIC the address would be that of a PLT stub, which the runtime cannot recognize.
  if (auto *Global = dyn_cast<GlobalValue>(Callee); Global && !Global->isImplicitDSOLocal())
    Global->setDSOLocal(false);
  return Callee;
}

static void appendArguments(const KnownCall &Known, IRBuilderBase &Builder,
                            SmallVectorImpl<Value *> &Arguments) {
  if (Known.Shape != KnownCall::Form::Intrinsic) {
    append_range(Arguments, Known.Call->args());
    return;
  }
  // An intrinsic has narrower integers than its function, and one more argument.
  FunctionType *Type = functionType(Known.Info->Type, *Known.Call->getModule());
  for (auto [Parameter, Argument] : zip(Type->params(), Known.Call->args()))
    Arguments.push_back(Parameter->isIntegerTy() ? Builder.CreateZExtOrTrunc(Argument, Parameter)
                                                 : Argument.get());
}

CallBase *emitLike(CallBase &Old, FunctionCallee Callee, ArrayRef<Value *> Arguments,
                   IRBuilderBase &Builder) {
  SmallVector<OperandBundleDef, 1> Bundles;
  Old.getOperandBundlesAsDefs(Bundles);
  if (auto *Invoke = dyn_cast<InvokeInst>(&Old))
    return Builder.CreateInvoke(Callee, Invoke->getNormalDest(), Invoke->getUnwindDest(), Arguments,
                                Bundles);
  CallInst *New = Builder.CreateCall(Callee, Arguments, Bundles);
  New->setTailCallKind(cast<CallInst>(Old).getTailCallKind());
  return New;
}

void rewriteCall(const KnownCall &Known, const ObjectFinder &Objects, SiteTable &Sites) {
  CallBase &Old = *Known.Call;
  const Row &Info = *Known.Info;
  IRBuilder<> Builder(&Old);

  SiteInfo Site = Sites.locate(Old);
  bool Unchecked = isOptedOut(Old);
  if (Unchecked)
    Site.Flags |= abi::kSiteUnchecked;
  Value *Facts = Builder.getInt64(Info.Kind == Role::Allocator ? tokenOf(Old) : 0);
  if (Info.Kind == Role::Libc)
    Facts = emitPackedBounds(Unchecked ? Bounds() : findBounds(Known, Objects), Site, Builder);

  SmallVector<Value *, 8> Arguments{Sites.get(Site), calleeAddress(Known), Facts};
  appendArguments(Known, Builder, Arguments);
  FunctionCallee Entry = Old.getModule()->getOrInsertFunction(
      (Twine(abi::kEntryPrefix) + Info.Name).str(), entryPointType(Info.Type, *Old.getModule()));

  CallBase *New = emitLike(Old, Entry, Arguments, Builder);
  New->setAttributes(entryAttributes(Old, Arguments));
  New->copyMetadata(Old, {LLVMContext::MD_dbg, LLVMContext::MD_prof});
  if (!Old.getType()->isVoidTy()) {
    New->takeName(&Old);
    Old.replaceAllUsesWith(New);
  }
  Old.eraseFromParent();
}

bool refineBounds(const KnownCall &Known, const ObjectFinder &Objects, SiteTable &Sites) {
  CallBase &Call = *Known.Call;
  std::optional<SiteInfo> Site = SiteTable::read(Call.getArgOperand(SiteArgument));
  if (!Site || (Site->Flags & abi::kSiteUnchecked) != 0)
    return false;

  // A bound that the call already has stays: it was taken closer to the source.
  Bounds Found = findBounds(Known, Objects);
  for (auto [Around, Kind] : zip(Found, Site->Bounds))
    if (Kind != abi::BoundKind::None)
      Around.clear();
  if (Found[0].empty() && Found[1].empty())
    return false;

  // An absent bound is all ones, so `and` merges the old with the new.
  IRBuilder<> Builder(&Call);
  Value *Added = emitPackedBounds(Found, *Site, Builder);
  Call.setArgOperand(FactsArgument, Builder.CreateAnd(Added, Call.getArgOperand(FactsArgument)));
  Call.setArgOperand(SiteArgument, Sites.get(*Site));
  return true;
}

} // namespace secheap
