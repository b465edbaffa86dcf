// A lookup holds until something may free the block. The code between such calls is an *epoch*:
// within one, each origin is looked up once, outside as many loops as possible, and a range that
// was checked stays checked.
#include "CheckAccesses.h"

#include "Accesses.h"
#include "InlineLookup.h"
#include "LoopRanges.h"
#include "OptOut.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

#define DEBUG_TYPE "secheap"
ALWAYS_ENABLED_STATISTIC(NumAccesses, "Loads and stores that may touch the heap");
ALWAYS_ENABLED_STATISTIC(NumAccessChecks, "Inline checks");
ALWAYS_ENABLED_STATISTIC(NumLookups, "Inline lookups");

namespace secheap {
namespace {

constexpr StringLiteral DoneAttribute = "secheap-accesses-checked";
constexpr unsigned MaxOffsetBits = 30;

using Epoch = unsigned;

/// Accesses at constant offsets from one pointer, all of which run if the first does.
struct Group {
  Value *Origin;
  Value *Pointer;
  Epoch When;
  int64_t Low, High;
  SmallVector<std::pair<MemoryAccess, int64_t>, 2> Members;
  Value *Fails = nullptr;

  Instruction *start() const { return Members.front().first.At; }
};

class Checker {
public:
  Checker(Function &F, Level Chosen) : F(F), Chosen(Chosen), Dominators(F), Loops(Dominators) {}

  void run(SiteTable &Sites) {
    for (BasicBlock &Block : F)
      if (any_of(Block, mayFree))
        for (Loop *L = Loops.getLoopFor(&Block); L; L = L->getParentLoop())
          FreeingLoops.insert(L);
    for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
      collect(*Block);
    // The dominators hold until the first block is split.
    for (Group &Each : Groups)
      if (!isCheckedAlready(Each))
        Each.Fails = emitTest(Each);
    for (const Group &Each : Groups)
      if (Each.Fails && Each.Fails != ConstantInt::getFalse(F.getContext()))
        emitColdPath(Each, Sites);
  }

private:
  Epoch epochAtStartOf(BasicBlock &Block) {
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

  void collect(BasicBlock &Block) {
    Epoch Now = epochAtStartOf(Block);
    SmallDenseMap<Value *, size_t, 8> Open;
    // Origins may add to the block, and take from it again.
    for (Instruction *I : SmallVector<Instruction *, 32>(make_pointer_range(Block))) {
      for (const MemoryAccess &Access : plainAccessesOf(*I, Chosen))
        add(Access, Now, Open);
      for (const MemoryAccess &Access : emitLanesOf(*I, Chosen))
        add(Access, Now, Open);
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

  void add(const MemoryAccess &Access, Epoch Now, SmallDenseMap<Value *, size_t, 8> &Open) {
    Value *Origin = Sources.of(Access.Origin ? Access.Origin : Access.Address);
    if (!Origin)
      return;
    ++NumAccesses;
    Value *Pointer = Access.Address;
    int64_t Offset = 0;
    while (auto *Step = dyn_cast<GetElementPtrInst>(Pointer)) {
      APInt Added(64, 0);
      if (!Step->accumulateConstantOffset(F.getDataLayout(), Added) ||
          !Added.isSignedIntN(MaxOffsetBits))
        break;
      Offset += Added.getSExtValue();
      Pointer = Step->getPointerOperand();
    }
    int64_t End = Offset + static_cast<int64_t>(Access.Bytes);
    size_t Index =
        Access.Guard ? Groups.size() : Open.try_emplace(Pointer, Groups.size()).first->second;
    if (Index == Groups.size())
      Groups.push_back({Origin, Pointer, Now, Offset, End, {}});
    Group &Joined = Groups[Index];
    Joined.Low = std::min(Joined.Low, Offset);
    Joined.High = std::max(Joined.High, End);
    Joined.Members.emplace_back(Access, Offset);
  }

  bool isCheckedAlready(const Group &Each) {
    auto &Earlier = Checked[{Each.Pointer, Each.When}];
    for (const Group *Other : Earlier)
      if (Other->Low <= Each.Low && Each.High <= Other->High &&
          Dominators.dominates(Other->start()->getParent(), Each.start()->getParent()))
        return true;
    if (!Each.Members.front().first.Guard)
      Earlier.push_back(&Each);
    return false;
  }

  /// The size that the runtime was asked for, if the block is still as it was made.
  Value *emitAllocatedSize(const Group &Each, IRBuilderBase &Builder) const {
    auto *Call = dyn_cast<CallBase>(Each.Origin);
    if (!Call || EpochAfter.lookup(Call) != Each.When || !Call->hasFnAttr(Attribute::AllocSize) ||
        !Call->getCalledOperand()->getName().starts_with(abi::kEntryPrefix))
      return nullptr;
    auto [Size, Count] = Call->getFnAttr(Attribute::AllocSize).getAllocSizeArgs();
    return Count ? Builder.CreateMul(Call->getArgOperand(Size), Call->getArgOperand(*Count))
                 : Call->getArgOperand(Size);
  }

  BlockBounds lookUp(const Group &Each) {
    Instruction *Place = Each.start();
    auto &Earlier = Lookups[{Each.Origin, Each.When}];
    for (auto [Block, Bounds] : Earlier)
      if (Dominators.dominates(Block, Place->getParent()))
        return Bounds;
    for (Loop *L = Loops.getLoopFor(Place->getParent());
         L && !FreeingLoops.contains(L) && L->isLoopInvariant(Each.Origin) && L->getLoopPreheader();
         L = L->getParentLoop())
      Place = L->getLoopPreheader()->getTerminator();
    IRBuilder<> Builder(Place);
    ++NumLookups;
    return Earlier.emplace_back(Place->getParent(), emitLookup(Each.Origin, Builder)).second;
  }

  Value *emitTest(const Group &Each) {
    IRBuilder<> Builder(Each.start());
    auto AsWord = [&](Value *Pointer) {
      return Builder.CreatePtrToInt(Pointer, Builder.getInt64Ty());
    };
    Value *Allocated = emitAllocatedSize(Each, Builder);
    Value *Fails = nullptr;
    if (Each.Pointer == Each.Origin && Each.Low >= 0) {
      // Nothing here can lie before the block.
      Value *Room = Allocated;
      if (!Room) {
        BlockBounds Block = lookUp(Each);
        Room = Builder.CreateAdd(Block.Start, Block.Size);
        Room = Builder.CreateSub(Room, AsWord(Each.Origin));
      }
      Fails = Builder.CreateICmpSLT(Room, Builder.getInt64(Each.High));
    } else {
      BlockBounds Block = Allocated ? BlockBounds{AsWord(Each.Origin), Allocated} : lookUp(Each);
      Value *Lowest = Builder.CreateAdd(AsWord(Each.Pointer), Builder.getInt64(Each.Low));
      Fails = emitLeaves(Block, Lowest, Builder.getInt64(Each.High - Each.Low), Builder);
    }
    Value *Guard = Each.Members.front().first.Guard;
    return Guard ? Builder.CreateLogicalAnd(Guard, Fails) : Fails;
  }

  /// Has each member judged alone, in the order in which they run.
  void emitColdPath(const Group &Each, SiteTable &Sites) const {
    ++NumAccessChecks;
    IRBuilder<> Builder(
        SplitBlockAndInsertIfThen(Each.Fails, Each.start()->getIterator(), /*Unreachable=*/false,
                                  MDBuilder(F.getContext()).createUnlikelyBranchWeights()));
    for (const auto &[Access, Offset] : Each.Members) {
      Builder.SetCurrentDebugLocation(Access.At->getDebugLoc());
      emitColdCall(Sites.get(Sites.locate(*Access.At)), Each.Origin,
                   Builder.CreatePtrAdd(Each.Pointer, Builder.getInt64(Offset)), Access.Bytes,
                   Access.Writes, Builder);
    }
  }

  Function &F;
  Level Chosen;
  DominatorTree Dominators;
  LoopInfo Loops;
  Origins Sources;
  SmallPtrSet<const Loop *, 8> FreeingLoops;
  Epoch LastEpoch = 0;
  DenseMap<const Value *, Epoch> EpochAfter; ///< Of blocks and calls.
  std::vector<Group> Groups;
  DenseMap<std::pair<Value *, Epoch>, SmallVector<const Group *, 2>> Checked;
  DenseMap<std::pair<Value *, Epoch>, SmallVector<std::pair<BasicBlock *, BlockBounds>, 1>> Lookups;
};

} // namespace

bool checkAccesses(Function &F, Level Chosen, SiteTable &Sites, FunctionAnalysisManager &Analyses) {
  if (Chosen == Level::Calls || F.hasFnAttribute(DoneAttribute) ||
      F.hasFnAttribute(Attribute::Naked) || F.hasAvailableExternallyLinkage() || optsOut(F))
    return false;
  F.addFnAttr(DoneAttribute);
  F.removeFnAttr(Attribute::Memory); // It now reads the page map.
  Analyses.invalidate(F, PreservedAnalyses::none());
  if (!F.hasOptNone())
    versionCountedLoops(F, Chosen, Analyses);
  Checker(F, Chosen).run(Sites);
  return true;
}

} // namespace secheap
