// Within an epoch, each origin is looked up once, outside as many loops as possible, and a range
// that was checked stays checked. In a later epoch one load tells whether the lookup still holds.
#include "CheckAccesses.h"

#include "AccessGroups.h"
#include "CheckHelpers.h"
#include "Classify.h"
#include "InlineLookup.h"
#include "LoopRanges.h"
#include "OptOut.h"
#include "Parameters.h"
#include "ProvenIndices.h"
#include "secheap/abi.h"

#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;

#define DEBUG_TYPE "secheap"
ALWAYS_ENABLED_STATISTIC(NumAccessChecks, "Inline checks");
ALWAYS_ENABLED_STATISTIC(NumLookups, "Inline lookups");

namespace secheap {
namespace {

// A block that runs less often than once in this many calls of its function is rare.
constexpr uint64_t RareShare = 32;
// With a profile, so is any but the blocks that make up this much of the time.
constexpr int HotPerMillion = 999'990;
// At -Os, so few groups of one origin take less code with a call each than with a shared lookup.
constexpr unsigned MaxOutlinedGroups = 3;
// With more instructions, a module's inline lookups alone would fill a processor's second cache.
// They then gain little over calls, and cost much time to compile.
constexpr unsigned HugeModuleInstructions = 50'000;

/// A group, and how it is checked.
struct PlannedGroup : AccessGroup {
  Value *Fails = nullptr;
  std::optional<Lookup> Basis = std::nullopt; ///< What Fails was computed from.
  bool IsOutlined = false;
};

struct PlacedLookup {
  BasicBlock *Block;
  Epoch When;
  Lookup Found;
  Lookup Original; ///< Renewing this keeps fewer values alive than renewing a renewal.
};

/// Keeps the first and the latest, so that searches stay short in a huge function.
template <class T>
void remember(SmallVectorImpl<T> &Known, const typename SmallVectorImpl<T>::value_type &Latest) {
  constexpr size_t MaxKnown = 64;
  if (Known.size() == MaxKnown)
    Known.erase(Known.begin() + MaxKnown / 2);
  Known.push_back(Latest);
}

class Checker {
public:
  Checker(Function &F, Level Chosen, bool InHugeModule, Parameters &Passed)
      : F(F), Dominators(F), Loops(Dominators), Grouped(F, Chosen, Loops), Passed(Passed),
        IsCompact(F.hasOptSize() || (InHugeModule && !F.hasProfileData())) {}

  void run(GroupTable &Table, const ProfileSummaryInfo &Profile) {
    for (AccessGroup &Each : Grouped.Groups) {
      GroupsFrom[Each.Origin]++;
      if (!Each.followsOrigin())
        NeedBounds.insert(Each.Origin);
      Groups.push_back({std::move(Each)});
    }
    if (!Groups.empty())
      findRareBlocks(Profile);
    // The dominators hold until the first block is split.
    for (PlannedGroup &Each : Groups)
      plan(Each);
    for (auto [Call, When] : Grouped.LocalCalls)
      for (unsigned Index = 0; Index < Call->arg_size(); Index++)
        if (Call->getArgOperand(Index)->getType()->isPointerTy())
          Passed.note(*Call, Index, assuranceAt(*Call, When, Call->getArgOperand(Index)));
    for (const PlannedGroup &Each : Groups)
      emitCall(Each, Table);
  }

private:
  void findRareBlocks(const ProfileSummaryInfo &Profile) {
    if (F.hasOptNone() || F.hasMinSize() || F.hasFnAttribute(Attribute::Cold)) {
      for (BasicBlock &Block : F)
        Rare.insert(&Block);
      return;
    }
    BranchProbabilityInfo Branches(F, Loops, nullptr, &Dominators);
    BlockFrequencyInfo Frequencies(F, Branches, Loops);
    uint64_t Calls = Frequencies.getEntryFreq().getFrequency();
    for (BasicBlock &Block : F)
      if (F.hasProfileData()
              ? !Profile.isHotBlockNthPercentile(HotPerMillion, &Block, &Frequencies)
              : Frequencies.getBlockFreq(&Block).getFrequency() < Calls / RareShare &&
                    !Loops.getLoopFor(&Block))
        Rare.insert(&Block);
  }

  /// Whether one call should stand for the lookup and the test, at a sixth of their code.
  bool isBetterOutlined(const PlannedGroup &Each) {
    if (Each.Object || visibleAllocation(Each))
      return false;
    if (Rare.contains(Each.block()))
      return true;
    return IsCompact && !Each.guard() && !isInTightLoop(Each.block()) && !findLookup(Each) &&
           GroupsFrom.lookup(Each.Origin) <= (F.hasOptSize() ? MaxOutlinedGroups : 1);
  }

  bool isInTightLoop(const BasicBlock *Block) const {
    const Loop *Around = Loops.getLoopFor(Block);
    return Around && !Grouped.FreeingLoops.contains(Around);
  }

  Assurance ofParameter(const Value &Pointer, Epoch When) const {
    Assurance Given = Passed.of(Pointer);
    return Given.Lasts || When == FirstEpoch ? Given : Assurance();
  }

  Assurance assuranceAt(const CallBase &Call, Epoch When, Value *Argument) {
    APInt Distance(64, 0);
    Value *Pointer = Argument->stripAndAccumulateConstantOffsets(F.getDataLayout(), Distance, true);
    int64_t Offset = Distance.getSExtValue();
    Assurance Best = {declaredSize(*Pointer, F.getDataLayout()), true};
    if (Best.Bytes == 0)
      Best = ofParameter(*Pointer, When);
    Best.Bytes -= std::min(Best.Bytes, Distance.getZExtValue());
    for (const PlannedGroup *Other : Checked[Pointer])
      if (Other->When == When && Other->Low <= Offset &&
          Other->High - Offset > static_cast<int64_t>(Best.Bytes) &&
          Dominators.dominates(Other->start(), &Call))
        Best = {static_cast<uint64_t>(Other->High - Offset), false};
    return Best;
  }

  /// The latest group that surely ran before \p Each and covered its range, or null.
  const PlannedGroup *findCover(const PlannedGroup &Each) {
    for (const PlannedGroup *Other : reverse(Checked[Each.Pointer]))
      if (Other->Low <= Each.Low && Each.High <= Other->High &&
          Dominators.dominates(Other->block(), Each.block()))
        return Other;
    return nullptr;
  }

  void plan(PlannedGroup &Each) {
    if (Each.followsOrigin() &&
        static_cast<uint64_t>(Each.High) <= ofParameter(*Each.Pointer, Each.When).Bytes)
      return;
    const PlannedGroup *Cover = findCover(Each);
    if (Cover && Cover->When == Each.When)
      return;
    if (isBetterOutlined(Each)) {
      // With a guard, it is the runtime that looks.
      Each.Fails = Each.guard();
      Each.IsOutlined = !Each.guard();
    } else if (Cover && Cover->Basis && !Each.guard()) {
      IRBuilder<> Builder(Each.start());
      Each.Basis = Cover->Basis;
      Each.Fails = emitHasChanged(*Each.Basis, Builder);
    } else {
      Each.Fails = emitTest(Each);
    }
    if (!Each.guard() && Each.use() == abi::v2::Use::Plain)
      remember(Checked[Each.Pointer], &Each);
  }

  /// The call that made the block, if that is still as it was made.
  CallBase *visibleAllocation(const PlannedGroup &Each) const {
    auto *Call = dyn_cast<CallBase>(Each.Origin);
    bool IsVisible = Call && Grouped.EpochAfter.lookup(Call) == Each.When &&
                     Call->hasFnAttr(Attribute::AllocSize) &&
                     Call->getCalledOperand()->getName().starts_with(abi::kEntryPrefix);
    return IsVisible ? Call : nullptr;
  }

  Value *emitAllocatedSize(const PlannedGroup &Each, IRBuilderBase &Builder) const {
    CallBase *Call = visibleAllocation(Each);
    if (!Call)
      return nullptr;
    auto [Size, Count] = Call->getFnAttr(Attribute::AllocSize).getAllocSizeArgs();
    return Count ? Builder.CreateMul(Call->getArgOperand(Size), Call->getArgOperand(*Count))
                 : Call->getArgOperand(Size);
  }

  /// The latest lookup of the origin that surely ran before \p Each, or null.
  const PlacedLookup *findLookup(const PlannedGroup &Each) {
    for (const PlacedLookup &Other : reverse(Lookups[Each.Origin]))
      if (Dominators.dominates(Other.Block, Each.block()))
        return &Other;
    return nullptr;
  }

  /// The end of the outermost preheader that \p Each may use a lookup from, or its own start.
  Instruction *hoist(const PlannedGroup &Each, bool PastFrees) const {
    Instruction *Place = Each.start();
    for (Loop *L = Loops.getLoopFor(Each.block());
         L && (PastFrees || !Grouped.FreeingLoops.contains(L)) && L->isLoopInvariant(Each.Origin) &&
         L->getLoopPreheader();
         L = L->getParentLoop())
      Place = L->getLoopPreheader()->getTerminator();
    return Place;
  }

  Lookup lookUp(const PlannedGroup &Each) {
    const PlacedLookup *Earlier = findLookup(Each);
    if (Earlier && Earlier->When == Each.When)
      return Earlier->Found;
    auto &Known = Lookups[Each.Origin];
    Instruction *Place = hoist(Each, /*PastFrees=*/false);
    Instruction *Outermost = hoist(Each, /*PastFrees=*/true);
    Lookup Original;
    if (Earlier) {
      Original = Earlier->Original;
      if (!Dominators.dominates(Earlier->Block, Place->getParent()))
        Place = Each.start();
    } else {
      ++NumLookups;
      IRBuilder<> Builder(Outermost);
      Original = IsCompact && !isInTightLoop(Outermost->getParent())
                     ? emitOutlinedLookup(Each.Origin, NeedBounds.contains(Each.Origin), Builder)
                     : emitLookup(Each.Origin, Builder);
      if (BasicBlock *Before = Outermost->getParent(); Outermost != Place)
        remember(Known, {Before, Grouped.EpochAfter[Before], Original, Original});
    }
    IRBuilder<> Builder(Place);
    Lookup Found = Earlier || Outermost != Place ? emitRenewal(Original, Builder) : Original;
    remember(Known, {Place->getParent(), Each.When, Found, Original});
    return Found;
  }

  Value *emitTest(PlannedGroup &Each) {
    IRBuilder<> Builder(Each.start());
    Value *Allocated =
        Each.Object ? Each.Object->emitSize(Builder) : emitAllocatedSize(Each, Builder);
    if (!Allocated)
      Each.Basis = lookUp(Each);
    Value *Fails = nullptr;
    if (Each.followsOrigin()) {
      Fails = Builder.CreateICmpSLT(Each.Basis ? Each.Basis->Room : Allocated,
                                    Builder.getInt64(Each.High));
    } else {
      BlockBounds Block =
          Each.Basis
              ? Each.Basis->Bounds
              : BlockBounds{Builder.CreatePtrToInt(Each.Origin, Builder.getInt64Ty()), Allocated};
      Fails = emitRangeLeaves(Block, Each.Pointer, Builder.getInt64(Each.Low),
                              Builder.getInt64(Each.High), Builder);
    }
    // Memory of which nothing is known has no start to stay above.
    if (Each.use() == abi::v2::Use::Kept && Each.Basis)
      Fails = Builder.CreateOr(Fails, Builder.CreateIsNeg(Each.Basis->State));
    return Each.guard() ? Builder.CreateLogicalAnd(Each.guard(), Fails) : Fails;
  }

  void emitCall(const PlannedGroup &Each, GroupTable &Table) const {
    if (!Each.IsOutlined && (!Each.Fails || Each.Fails == ConstantInt::getFalse(F.getContext())))
      return;
    ++NumAccessChecks;
    IRBuilder<> Builder(Each.start());
    Constant *Described = Table.add(Each.Low, Each.High, Each.Members,
                                    Each.Object ? Each.Object->Kind : abi::BoundKind::None);
    if (Each.IsOutlined)
      return emitOutlinedCheck(Described, Each.Origin,
                               Each.followsOrigin() ? nullptr : Each.Pointer, Builder);
    startColdPath(Each.Fails, Builder);
    if (Each.Object)
      emitColdCall(Described, *Each.Object, Each.Pointer, Builder);
    else
      emitColdCall(Described, Each.Origin, Each.Pointer, Builder);
  }

  Function &F;
  DominatorTree Dominators;
  LoopInfo Loops;
  AccessGroups Grouped;
  Parameters &Passed;
  bool IsCompact; ///< Lookups are calls, but in tight loops.
  DenseMap<Value *, unsigned> GroupsFrom;
  SmallPtrSet<Value *, 16> NeedBounds;
  std::vector<PlannedGroup> Groups;
  SmallPtrSet<const BasicBlock *, 16> Rare;
  DenseMap<Value *, SmallVector<const PlannedGroup *, 2>> Checked;
  DenseMap<Value *, SmallVector<PlacedLookup, 1>> Lookups;
};

} // namespace

void checkAccesses(Module &M, FunctionAnalysisManager &Analyses) {
  Level Chosen = levelOf(M);
  if (Chosen == Level::Calls)
    return;
  GroupTable Table(M);
  Parameters Passed;
  const bool IsHuge = M.getInstructionCount() > HugeModuleInstructions;
  const ProfileSummaryInfo Profile(M);
  for (Function *F : callersFirst(M)) {
    if (!hasCheckedAccesses(*F) || !mayCallRuntime(*F))
      continue;
    F->removeFnAttr(Attribute::Memory); // It now reads the page map.
    Analyses.invalidate(*F, PreservedAnalyses::none());
    if (!F->hasOptNone())
      excuseProvenIndices(*F, Chosen, Analyses);
    if (!F->hasOptNone() && !Profile.isFunctionEntryCold(F))
      versionCountedLoops(*F, Chosen, Analyses);
    Checker(*F, Chosen, IsHuge, Passed).run(Table, Profile);
  }
  Table.finish();
}

} // namespace secheap
