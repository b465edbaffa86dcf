#include "PassedPointers.h"

#include "Classify.h"
#include "Exposure.h"
#include "OptOut.h"
#include "Sites.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace secheap {

constexpr unsigned MaxDepth = 4;

/// Closer to its origin than this, an address cannot be the start of another object, unless that is
/// tiny; and most such offsets only name a member.
constexpr int64_t NearBytes = 32;

static bool isDifference(Value *Index, unsigned Depth = 0) {
  Value *Inner = nullptr;
  if (match(Index, m_Sub(m_Value(), m_Value())) || match(Index, m_Not(m_Value())) ||
      match(Index, m_Mul(m_Value(), m_Negative())))
    return true;
  bool Wraps = match(Index, m_SExt(m_Value(Inner))) ||
               match(Index, m_Shl(m_Value(Inner), m_Value())) ||
               match(Index, m_Mul(m_Value(Inner), m_Value())) ||
               match(Index, m_Add(m_Value(Inner), m_Constant()));
  return Wraps && Depth < MaxDepth && isDifference(Inner, Depth + 1);
}

static bool goesBack(Value *Pointer, const DataLayout &Layout) {
  APInt Offset(64, 0);
  for (unsigned Depth = 0; Depth < MaxDepth; Depth++) {
    auto *Step = dyn_cast<GEPOperator>(Pointer);
    if (!Step)
      break;
    if (APInt Added(64, 0); Step->accumulateConstantOffset(Layout, Added))
      Offset += Added;
    else if (any_of(Step->indices(), [](Value *Index) { return isDifference(Index); }))
      return true;
    Pointer = Step->getPointerOperand();
  }
  return Offset.sle(-NearBytes);
}

static bool isKept(Value &Pointer, unsigned Depth = 0) {
  return any_of(Pointer.users(), [&](User *By) {
    if (auto *Store = dyn_cast<StoreInst>(By))
      return Store->getValueOperand() == &Pointer;
    if (auto *Call = dyn_cast<CallBase>(By))
      return !isa<IntrinsicInst>(Call) && !classify(*Call);
    if (isa<PHINode, SelectInst>(By))
      return Depth < MaxDepth && isKept(*By, Depth + 1);
    if (isa<PtrToIntInst>(By))
      return !onlyMeasures(*By);
    return !isa<LoadInst, ICmpInst, GetElementPtrInst>(By);
  });
}

static MemoryAccesses emitKept(GetElementPtrInst &Pointer) {
  if (!Pointer.getType()->isPointerTy() || Pointer.getAddressSpace() != 0 ||
      !goesBack(&Pointer, Pointer.getDataLayout()) || !isKept(Pointer))
    return {};
  Pointer.setNoWrapFlags(GEPNoWrapFlags::none()); // Or a stray would be poison.
  Instruction *After = Pointer.getNextNode();
  IRBuilder<> Builder(After);
  // No object starts anywhere else.
  Value *IsAligned = Builder.CreateIsNull(Builder.CreateAnd(
      Builder.CreatePtrToInt(&Pointer, Builder.getInt64Ty()), abi::v2::kGranule - 1));
  return {{After, &Pointer, 1, false, IsAligned, nullptr, abi::v2::Use::Kept}};
}

static MemoryAccesses emitArguments(const KnownCall &Known, Level Chosen) {
  MemoryAccesses Found;
  std::optional<SiteInfo> Site = SiteTable::read(Known.Call->getArgOperand(SiteArgument));
  if (!Site || (Site->Flags & abi::kSiteUnchecked) != 0)
    return Found;
  for (const abi::Access &Access : Known.Info->Accesses) {
    Value *Pointer = Known.argument(Access.pointer);
    if ((!Access.writes && Chosen != Level::All) || !Pointer->getType()->isPointerTy())
      continue;
    APInt Offset(64, 0);
    Value *Base = Pointer->stripAndAccumulateConstantOffsets(Known.Call->getDataLayout(), Offset,
                                                             /*AllowNonInbounds=*/true);
    if (!isa<GEPOperator>(Base) && Offset.ult(8 * NearBytes))
      continue;
    IRBuilder<> Builder(Known.Call);
    Value *Touches = nullptr;
    for (int8_t Index : {Access.count.argument, Access.count.times}) {
      if (Index == abi::kNoArgument)
        continue;
      Value *IsSome = Builder.CreateIsNotNull(Known.argument(Index));
      Touches = Touches ? Builder.CreateAnd(Touches, IsSome) : IsSome;
    }
    Found.push_back(
        {Known.Call, Pointer, 1, Access.writes, Touches, nullptr, abi::v2::Use::Argument});
  }
  return Found;
}

MemoryAccesses emitPassedPointersOf(Instruction &I, Level Chosen) {
  if (auto *Pointer = dyn_cast<GetElementPtrInst>(&I))
    return emitKept(*Pointer);
  auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee || Callee->isIntrinsic() || !Callee->isDeclarationForLinker() || isOptedOut(I))
    return {};
  if (std::optional<KnownCall> Known = classify(*Call))
    return Known->Shape == KnownCall::Form::EntryPoint ? emitArguments(*Known, Chosen)
                                                       : MemoryAccesses();
  MemoryAccesses Found;
  for (unsigned Index = 0; Index < Call->arg_size() && Chosen == Level::All; Index++)
    if (Value *Pointer = Call->getArgOperand(Index);
        Call->getParamDereferenceableBytes(Index) != 0 &&
        Pointer->getType()->getPointerAddressSpace() == 0)
      Found.push_back({Call, Pointer, 1, false, nullptr, nullptr, abi::v2::Use::Reference});
  return Found;
}

} // namespace secheap
