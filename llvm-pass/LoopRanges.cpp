#include "LoopRanges.h"

#include "Accesses.h"
#include "InlineLookup.h"
#include "Origins.h"

#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

#define DEBUG_TYPE "secheap"
ALWAYS_ENABLED_STATISTIC(NumVersioned, "Loops whose range is tested once");

namespace secheap {
namespace {

constexpr size_t MaxLoopInstructions = 400;
constexpr uint64_t MaxShortTrips = 4;
// Within these, no sum or product of a range wraps.
constexpr unsigned MaxStepBits = 20;
constexpr uint64_t MaxTrips = uint64_t{1} << 40;

/// Accesses that move in step: in the first round they lie in [First + Low, First + High).
struct Stride {
  Value *Origin;
  const SCEV *First;
  int64_t Step, Low, High;
};

struct Plan {
  Loop *L;
  SmallVector<Instruction *, 8> Covered;
  Value *MayLeave = nullptr;
};

bool isWorthCopying(const Loop &L) {
  size_t Size = 0;
  for (const BasicBlock *Block : L.blocks()) {
    Size += Block->size();
    if (Block->hasAddressTaken() || any_of(*Block, mayFree))
      return false;
  }
  return L.isInnermost() && L.getLoopPreheader() && L.isSafeToClone() &&
         Size <= MaxLoopInstructions;
}

std::optional<int64_t> smallConstant(const SCEV *S) {
  const auto *Number = dyn_cast<SCEVConstant>(S);
  if (!Number || !Number->getAPInt().isSignedIntN(MaxStepBits))
    return std::nullopt;
  return Number->getAPInt().getSExtValue();
}

SCEVExpander makeExpander(ScalarEvolution &Evolution) {
#if LLVM_VERSION_MAJOR >= 22
  return SCEVExpander(Evolution, "range", /*PreserveLCSSA=*/false);
#else
  return SCEVExpander(Evolution, Evolution.getDataLayout(), "range", /*PreserveLCSSA=*/false);
#endif
}

class Planner {
public:
  Planner(Level Chosen, ScalarEvolution &Evolution)
      : Chosen(Chosen), Evolution(Evolution), Expander(makeExpander(Evolution)) {}

  /// Emits the test in the preheader. Covers nothing if there is no test to make.
  Plan plan(Loop &L) {
    Plan Made{&L, {}};
    Instruction *Before = L.getLoopPreheader()->getTerminator();
    const SCEV *Repeats = Evolution.getSymbolicMaxBackedgeTakenCount(&L);
    if (isa<SCEVCouldNotCompute>(Repeats) || Evolution.getTypeSizeInBits(Repeats->getType()) > 64 ||
        Evolution.getUnsignedRangeMax(Repeats).ule(MaxShortTrips) ||
        !Expander.isSafeToExpandAt(Repeats, Before))
      return Made;
    SmallVector<Stride, 4> Strides;
    for (BasicBlock *Block : L.blocks()) {
      for (Instruction &I : *Block) {
        MemoryAccesses Accesses = plainAccessesOf(I, Chosen);
        if (Accesses.size() == 1 && cover(Accesses.front(), L, Strides))
          Made.Covered.push_back(&I);
      }
    }
    if (!Strides.empty())
      Made.MayLeave = emitTest(Strides, Repeats, Before);
    return Made;
  }

private:
  bool cover(const MemoryAccess &Access, Loop &L, SmallVectorImpl<Stride> &Strides) {
    const auto *Walk = dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(Access.Address));
    if (!Walk || Walk->getLoop() != &L || !Walk->isAffine() || !isUIntN(MaxStepBits, Access.Bytes))
      return false;
    std::optional<int64_t> Step = smallConstant(Walk->getStepRecurrence(Evolution));
    Value *Origin = Step ? Sources.of(Access.Address) : nullptr;
    if (!Step || !Origin || !L.isLoopInvariant(Origin) ||
        !Expander.isSafeToExpandAt(Walk->getStart(), L.getLoopPreheader()->getTerminator()))
      return false;
    auto Bytes = static_cast<int64_t>(Access.Bytes);
    for (Stride &Other : Strides) {
      if (Other.Origin != Origin || Other.Step != *Step)
        continue;
      if (auto Gap = smallConstant(Evolution.getMinusSCEV(Walk->getStart(), Other.First))) {
        Other.Low = std::min(Other.Low, *Gap);
        Other.High = std::max(Other.High, *Gap + Bytes);
        return true;
      }
    }
    Strides.push_back({Origin, Walk->getStart(), *Step, 0, Bytes});
    return true;
  }

  Value *emitTest(ArrayRef<Stride> Strides, const SCEV *Repeats, Instruction *Before) {
    IRBuilder<> Builder(Before);
    auto Emit = [&](const SCEV *S) {
      return Builder.CreateFreeze(Expander.expandCodeFor(S, nullptr, Before));
    };
    Value *Count = Builder.CreateZExt(Emit(Repeats), Builder.getInt64Ty());
    Value *MayLeave = Builder.CreateICmpUGE(Count, Builder.getInt64(MaxTrips));
    SmallDenseMap<Value *, BlockBounds, 4> Blocks;
    for (const Stride &Each : Strides) {
      if (std::optional<StaticObject> Object = objectAt(Each.Origin, Before->getDataLayout()))
        Blocks[Each.Origin] = emitBounds(*Object, Builder);
      else if (!Blocks.contains(Each.Origin))
        Blocks[Each.Origin] = emitLookup(Each.Origin, Builder).Bounds;
      Value *Travel = Builder.CreateMul(Count, Builder.getInt64(std::abs(Each.Step)));
      Value *Lowest = Builder.CreatePtrToInt(Emit(Each.First), Builder.getInt64Ty());
      Lowest = Builder.CreateAdd(Lowest, Builder.getInt64(Each.Low));
      if (Each.Step < 0)
        Lowest = Builder.CreateSub(Lowest, Travel);
      Value *Bytes = Builder.CreateAdd(Travel, Builder.getInt64(Each.High - Each.Low));
      MayLeave =
          Builder.CreateOr(MayLeave, emitLeaves(Blocks[Each.Origin], Lowest, Bytes, Builder));
    }
    return MayLeave;
  }

  Level Chosen;
  ScalarEvolution &Evolution;
  SCEVExpander Expander;
  Origins Sources;
};

/// The loop must be in LCSSA form. Leaves the dominators of its exits stale.
void addUncheckedCopy(const Plan &Made, LoopInfo &Loops, DominatorTree &Dominators) {
  Loop &L = *Made.L;
  SmallVector<BasicBlock *, 4> Exits;
  L.getUniqueExitBlocks(Exits);
  BasicBlock *Test = L.getLoopPreheader();
  BasicBlock *Checked = SplitBlock(Test, Test->getTerminator()->getIterator(), &Dominators, &Loops);
  ValueToValueMapTy CopyOf;
  SmallVector<BasicBlock *, 8> Copies;
  cloneLoopWithPreheader(Checked, Test, &L, CopyOf, ".unchecked", &Loops, &Dominators, Copies);
  remapInstructionsInBlocks(Copies, CopyOf);
  ReplaceInstWithInst(
      Test->getTerminator(),
      BranchInst::Create(Checked, cast<BasicBlock>(CopyOf[Checked]), Made.MayLeave));
  for (BasicBlock *Exit : Exits) {
    for (PHINode &Phi : Exit->phis()) {
      for (unsigned Index = 0, End = Phi.getNumIncomingValues(); Index < End; Index++) {
        if (!L.contains(Phi.getIncomingBlock(Index)))
          continue;
        Value *Copy = CopyOf.lookup(Phi.getIncomingValue(Index));
        Phi.addIncoming(Copy ? Copy : Phi.getIncomingValue(Index),
                        cast<BasicBlock>(CopyOf[Phi.getIncomingBlock(Index)]));
      }
    }
  }
  for (Instruction *I : Made.Covered)
    cast<Instruction>(CopyOf[I])->setNoSanitizeMetadata();
  ++NumVersioned;
}

} // namespace

void versionCountedLoops(Function &F, Level Chosen, FunctionAnalysisManager &Analyses) {
  LoopInfo &Loops = Analyses.getResult<LoopAnalysis>(F);
  if (Loops.empty())
    return;
  DominatorTree &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
  // Preheaders also give the later lookups a place outside their loops.
  for (Loop *L : SmallVector<Loop *, 4>(Loops.begin(), Loops.end()))
    simplifyLoop(L, &Dominators, &Loops, nullptr, nullptr, nullptr, /*PreserveLCSSA=*/false);

  SmallVector<Plan, 4> Plans;
  if (!F.hasOptSize()) {
    Planner Tests(Chosen, Analyses.getResult<ScalarEvolutionAnalysis>(F));
    for (Loop *L : Loops.getLoopsInPreorder())
      if (isWorthCopying(*L))
        if (Plan Made = Tests.plan(*L); Made.MayLeave)
          Plans.push_back(std::move(Made));
  }
  for (const Plan &Made : Plans)
    formLCSSA(*Made.L, Dominators, &Loops, nullptr);
  for (const Plan &Made : Plans)
    addUncheckedCopy(Made, Loops, Dominators);
  Analyses.invalidate(F, PreservedAnalyses::none());
}

} // namespace secheap
