#include "AccessGroups.h"

#include "Exposure.h"
#include "Parameters.h"
#include "PassedPointers.h"
#include "VectorAccesses.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

#define DEBUG_TYPE "secheap"
ALWAYS_ENABLED_STATISTIC(NumAccesses, "Loads and stores that may leave their object");

namespace secheap {

// Within these, a group's offsets and sizes fit its 32-bit fields.
constexpr unsigned MaxOffsetBits = 30;
constexpr uint64_t MaxBytes = (1 << 30) - 1;

/// Conservative collectors scan the stack from a variable, or from the registers that they saved.
static bool marksPlace(const Value &Origin) {
  const auto *Local = dyn_cast<AllocaInst>(&Origin);
  if (!Local || Local->isArrayAllocation())
    return false;
  const Type &Held = *Local->getAllocatedType();
  return Held.isIntOrPtrTy() || holdsRegisters(Held);
}

AccessGroups::AccessGroups(Function &F, Level Chosen, const LoopInfo &Loops)
    : F(F), Chosen(Chosen), Loops(Loops) {
  for (BasicBlock &Block : F)
    if (any_of(Block, mayFree))
      for (Loop *L = Loops.getLoopFor(&Block); L; L = L->getParentLoop())
        FreeingLoops.insert(L);
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    collect(*Block);
}

Epoch AccessGroups::epochAtStartOf(BasicBlock &Block) {
  const Loop *Headed = Loops.isLoopHeader(&Block) ? Loops.getLoopFor(&Block) : nullptr;
  if (Headed && FreeingLoops.contains(Headed))
    return ++LastEpoch;
  Epoch Common = 0;
  for (BasicBlock *From : predecessors(&Block)) {
    if (Headed && Headed->contains(From))
      continue;
    Epoch Arriving = EpochAfter.lookup(From);
    if (Arriving == 0 || (Common != 0 && Common != Arriving))
      return ++LastEpoch;
    Common = Arriving;
  }
  return Common != 0 ? Common : ++LastEpoch;
}

void AccessGroups::collect(BasicBlock &Block) {
  Epoch Now = epochAtStartOf(Block);
  OpenGroups Open;
  // Origins may add to the block, and take from it again.
  for (Instruction *I : SmallVector<Instruction *, 32>(make_pointer_range(Block))) {
    for (const MemoryAccess &Access : plainAccessesOf(*I, Chosen))
      add(Access, Now, Open);
    for (const MemoryAccess &Access : emitVectorAccessesOf(*I, Chosen))
      add(Access, Now, Open);
    for (const MemoryAccess &Access : emitPassedPointersOf(*I, Chosen))
      add(Access, Now, Open);
    if (auto *Call = dyn_cast<CallBase>(I); Call && Parameters::learnsFrom(*Call))
      LocalCalls.emplace_back(Call, Now);
    bool Frees = mayFree(*I);
    if (Frees)
      Now = ++LastEpoch;
    if (Frees || !isGuaranteedToTransferExecutionToSuccessor(I))
      Open.clear();
    if (isa<CallBase>(I))
      EpochAfter[I] = Now;
  }
  EpochAfter[&Block] = Now;
}

void AccessGroups::add(MemoryAccess Access, Epoch Now, OpenGroups &Open) {
  Value *Origin = Sources.of(Access.Origin ? Access.Origin : Access.Address);
  if (!Origin)
    return;
  Value *Pointer = Access.Address;
  int64_t Offset = 0;
  while (auto *Step = dyn_cast<GEPOperator>(Pointer)) {
    APInt Added(64, 0);
    if (!Step->accumulateConstantOffset(F.getDataLayout(), Added) ||
        !(Added + Offset).isSignedIntN(MaxOffsetBits))
      break;
    Offset += Added.getSExtValue();
    Pointer = Step->getPointerOperand();
  }
  Access.Bytes = std::min(Access.Bytes, MaxBytes);
  int64_t End = Offset + static_cast<int64_t>(Access.Bytes);
  std::optional<StaticObject> Object = objectAt(Origin, F.getDataLayout());
  using abi::v2::Use;
  // A libc call is given such an object's bounds, and none is ever freed.
  if (Object && (Access.Use == Use::Argument || Access.Use == Use::Reference))
    return;
  if (Pointer == Origin && Offset >= 0 &&
      static_cast<uint64_t>(End) <= declaredSize(*Origin, F.getDataLayout()))
    return;
  if (!Access.Writes && Access.Use == Use::Plain && marksPlace(*Origin))
    return;
  ++NumAccesses;
  size_t Index = Access.Guard || Access.Use != Use::Plain
                     ? Groups.size()
                     : Open.try_emplace(Pointer, Groups.size()).first->second;
  if (Index == Groups.size())
    Groups.push_back({Origin, Pointer, Object ? 0 : Now, Offset, End, {}, Object});
  AccessGroup &Joined = Groups[Index];
  Joined.Low = std::min(Joined.Low, Offset);
  Joined.High = std::max(Joined.High, End);
  Joined.Members.push_back({Access, Offset});
}

} // namespace secheap
