#include "Exposure.h"

#include "CheckHelpers.h"
#include "Classify.h"
#include "Objects.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace secheap {

/// Whether a libc call is given the bounds of this argument's object, and passes it on to nobody.
static bool getsBounds(const Use &Argument) {
  auto *Call = dyn_cast<CallBase>(Argument.getUser());
  if (!Call || !Call->isArgOperand(&Argument) ||
      (Call->getType()->isPointerTy() && !Call->use_empty()))
    return false;
  std::optional<KnownCall> Known = classify(*Call);
  if (!Known)
    return isa<IntrinsicInst>(Call);
  unsigned Index = Call->getArgOperandNo(&Argument) -
                   (Known->Shape == KnownCall::Form::EntryPoint ? NumEntryArguments : 0);
  return any_of(Known->Info->boundedAccesses(),
                [&](const abi::Access &Of) { return static_cast<uint8_t>(Of.pointer) == Index; });
}

static bool isNoUse(const User &By) {
  if (const auto *Call = dyn_cast<CallBase>(&By))
    return Call->isLifetimeStartOrEnd() || Call->isDroppable() || isColdCall(*Call);
  return isa<ICmpInst>(By) || (isa<PtrToIntOperator>(By) && onlyMeasures(By));
}

/// What \p U loads or stores at its pointer, or null.
static Type *typeAccessedBy(const Use &U) {
  User *By = U.getUser();
  if (isa<LoadInst>(By))
    return By->getType();
  if (isa<StoreInst>(By) && U.getOperandNo() == StoreInst::getPointerOperandIndex())
    return By->getOperand(0)->getType();
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(By) && U.getOperandNo() == 0)
    return By->getOperand(1)->getType();
  return nullptr;
}

static bool derivesOnlyFrom(const Value &Merge, const Value &Object) {
  SmallVector<const Value *, 4> Sources;
  getUnderlyingObjects(&Merge, Sources);
  return Sources.size() == 1 && Sources.front() == &Object;
}

void Exposures::Reach::add(Reach Other, uint64_t Offset) {
  Most = std::max(Most, Other.Most);
  if (Other.Bytes != 0)
    Bytes = std::max(Bytes, SaturatingAdd(Offset, Other.Bytes));
}

Exposures::Reach Exposures::reachByCall(CallBase &Call, unsigned Index, unsigned Depth) {
  if (auto *Memory = dyn_cast<MemIntrinsic>(&Call); Memory && isa<ConstantInt>(Memory->getLength()))
    return {Exposure::Harmless, cast<ConstantInt>(Memory->getLength())->getZExtValue()};
  if (Call.isByValArgument(Index))
    return {Exposure::Harmless, Layout.getTypeAllocSize(Call.getParamByValType(Index))};
  Function *Callee = Call.getCalledFunction();
  if (Callee && Callee->hasExactDefinition() && Index < Callee->arg_size())
    if (Reach Inner = reachOf(*Callee->getArg(Index), Depth); Inner.Most != Exposure::Escapes)
      return Inner;
  Type *Result = Call.getParamStructRetType(Index);
  uint64_t Bytes = Result ? Layout.getTypeAllocSize(Result).getKnownMinValue()
                          : Call.getParamDereferenceableBytes(Index);
  return {Bytes != 0 ? Exposure::ByReference : Exposure::Escapes, Bytes};
}

Exposures::Reach Exposures::reachBy(Use &U, unsigned Depth) {
  User &By = *U.getUser();
  Reach Found;
  if (isNoUse(By))
    return Found;
  if (Type *Accessed = typeAccessedBy(U); Accessed && !Accessed->isScalableTy())
    return {Exposure::Harmless, Layout.getTypeStoreSize(Accessed)};
  if (isa<PHINode, SelectInst>(By))
    return reachOf(By, Depth);
  if (auto *Call = dyn_cast<CallBase>(&By); Call && Call->isArgOperand(&U))
    return reachByCall(*Call, Call->getArgOperandNo(&U), Depth);
  APInt Offset(64, 0);
  if (auto *Step = dyn_cast<GEPOperator>(&By);
      !Step || !Step->accumulateConstantOffset(Layout, Offset) || Offset.isNegative())
    return {Exposure::Escapes};
  // A pointer that comes round to itself may move on for ever.
  if (!Offset.isZero() && any_of(By.users(), IsaPred<PHINode>) && isa<PHINode>(U.get()))
    return {Exposure::Escapes};
  Found.add(reachOf(By, Depth), Offset.getZExtValue());
  return Found;
}

Exposures::Reach Exposures::reachOf(Value &Pointer, unsigned Depth) {
  constexpr unsigned MaxDepth = 48;
  if (Depth == MaxDepth)
    return {Exposure::Escapes};
  // Recursion finds it empty, and so adds nothing to what the other uses do.
  if (auto [Entry, IsNew] = Known.try_emplace(&Pointer); !IsNew)
    return Entry->second;
  Reach Found;
  for (Use &U : Pointer.uses())
    if (Found.Most != Exposure::Escapes)
      Found.add(reachBy(U, Depth + 1));
  return Known[&Pointer] = Found;
}

Exposure Exposures::of(Value &Object) {
  Exposure Most = Exposure::None;
  SmallSetVector<Value *, 8> InSight;
  InSight.insert(&Object);
  for (size_t Next = 0; Next < InSight.size() && Most != Exposure::Escapes; Next++) {
    for (Use &U : InSight[Next]->uses()) {
      User *By = U.getUser();
      auto *Store = dyn_cast<StoreInst>(By);
      if (isa<GEPOperator>(By) || (isa<PHINode, SelectInst>(By) && derivesOnlyFrom(*By, Object))) {
        InSight.insert(By);
      } else if (isNoUse(*By) || typeAccessedBy(U)) {
        continue;
      } else if (getsBounds(U)) {
        Most = std::max(Most, Exposure::Harmless);
      } else if (Store && getUnderlyingObject(Store->getPointerOperand()) == &Object) {
        Most = std::max(Most, Exposure::ByReference);
      } else {
        APInt Offset(64, 0);
        bool IsFixed = U->getType()->isPointerTy() &&
                       U->stripAndAccumulateConstantOffsets(Layout, Offset, true) == &Object;
        Reach Whole;
        Whole.add(reachBy(U, 0), Offset.getZExtValue());
        bool Fits = IsFixed && Whole.Bytes <= declaredSize(Object, Layout);
        Most = std::max(Most, Fits ? Whole.Most : Exposure::Escapes);
      }
    }
  }
  return Most;
}

bool onlyMeasures(const Value &Integer) {
  return all_of(Integer.users(), [](const User *By) {
    return isa<ICmpInst>(By) ||
           (isa<SubOperator>(By) && all_of(By->operand_values(), IsaPred<PtrToIntOperator>));
  });
}

bool holdsRegisters(const Type &Held) {
  const auto *Record = dyn_cast<StructType>(Held.isArrayTy() ? Held.getArrayElementType() : &Held);
  return Record && Record->hasName() &&
         (Record->getName().starts_with("struct.__jmp_buf_tag") ||
          Record->getName().starts_with("struct.ucontext_t"));
}

} // namespace secheap
