#include "InstrumentCalls.h"

#include "Classify.h"
#include "OptOut.h"
#include "Prove.h"
#include "Rewrite.h"

#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BuildLibCalls.h"

using namespace llvm;

#define DEBUG_TYPE "secheap"

ALWAYS_ENABLED_STATISTIC(NumAllocationCalls, "Allocation calls sent to the runtime");
ALWAYS_ENABLED_STATISTIC(NumChecked, "Libc calls and memory intrinsics checked");
ALWAYS_ENABLED_STATISTIC(NumProvenSafe, "Calls proven safe");
ALWAYS_ENABLED_STATISTIC(NumUnchecked, "Calls left unchecked");

namespace secheap {
namespace {

/// Up to this size, code generation turns an intrinsic into a few moves, which cost less than the
/// call to a check would. Most are copies of small structures.
constexpr uint64_t MaxInlineBytes = 64;

enum class Action : uint8_t {
  Rewrite,
  RefineBounds,
  Wait, ///< For the late stage.
  ProvenSafe,
  LeaveUnchecked,
};

struct Decision {
  Action What;
  StringRef Reason = {};
};

bool staysInline(const KnownCall &Known) {
  if (Known.Shape != KnownCall::Form::Intrinsic || Known.Call->getFunction()->hasOptNone())
    return false;
  const auto *Length = dyn_cast<ConstantInt>(cast<MemIntrinsic>(Known.Call)->getLength());
  return Length && Length->getValue().ule(MaxInlineBytes);
}

/// A written buffer stands first in its row. strtol writes only its end pointer, and may be folded.
bool writesText(const Row &Info) {
  return (Info.Family == abi::Family::String || Info.Family == abi::Family::Format) &&
         Info.Accesses.front().writes;
}

bool mayLeaveField(const KnownCall &Known, const ObjectFinder &Objects) {
  return any_of(Known.Info->Accesses, [&](const abi::Access &Access) {
    return fieldAtRisk(Known, Access, Objects).has_value();
  });
}

Decision decide(const KnownCall &Known, Stage When, const ObjectFinder &Objects) {
  if (Known.Shape == KnownCall::Form::EntryPoint)
    return {Action::RefineBounds};
  if (StringRef Reason = whyIneligible(Known); !Reason.empty())
    return {Action::LeaveUnchecked, Reason};

  if (Known.Info->Kind == Role::Libc) {
    // The member's marker does not outlive this stage.
    if (When == Stage::Early && mayLeaveField(Known, Objects))
      return {Action::Rewrite};
    if (isProvenSafe(Known, Objects))
      return {Action::ProvenSafe};
    bool OptedOut = isOptedOut(*Known.Call);
    if (!OptedOut && isEvidentOverflow(Known, Objects))
      return {Action::Rewrite};
    if (staysInline(Known))
      return {Action::LeaveUnchecked, "it is small enough to become plain loads and stores"};
    // The optimizer may drop the mark of an opt-out, but not a site.
    if (OptedOut || writesText(*Known.Info))
      return {Action::Rewrite};
  }
  return {When == Stage::Late ? Action::Rewrite : Action::Wait};
}

/// Counts and explains a decision that is final.
void account(const KnownCall &Known, Decision Made, OptimizationRemarkEmitter &Remarks) {
  auto Name = [&] { return ore::NV("Callee", StringRef(Known.Info->Name)); };
  auto Done = [&](StringRef Key, StringRef Text) {
    Remarks.emit([&] { return OptimizationRemark(DEBUG_TYPE, Key, Known.Call) << Name() << Text; });
  };
  if (Made.What == Action::Rewrite && isOptedOut(*Known.Call))
    Made = {Action::LeaveUnchecked, "the function opted out"};

  if (Made.What == Action::LeaveUnchecked) {
    ++NumUnchecked;
    Remarks.emit([&] {
      return OptimizationRemarkMissed(DEBUG_TYPE, "Unchecked", Known.Call)
             << Name() << " left unchecked: " << ore::NV("Reason", Made.Reason);
    });
  } else if (Made.What == Action::ProvenSafe) {
    ++NumProvenSafe;
    Done("ProvenSafe", " proven safe: it stays inside stack and global objects");
  } else if (Known.Info->Kind == Role::Libc) {
    ++NumChecked;
    Done("Checked", " checked: it is not provably inside a stack or global object");
  } else {
    ++NumAllocationCalls;
    Done("Allocation", " sent to the runtime: it allocates or frees a block");
  }
}

/// At the start of the pipeline libc's declarations are still bare, and the optimizer will not
/// recognize an entry point later.
void inferAttributes(const KnownCall &Known, FunctionAnalysisManager &Analyses) {
  Function &Caller = *Known.Call->getFunction();
  if (Known.Shape == KnownCall::Form::Direct && !Known.Call->isNoBuiltin() && !Caller.hasOptNone())
    inferNonMandatoryLibFuncAttrs(*Known.Call->getCalledFunction(),
                                  Analyses.getResult<TargetLibraryAnalysis>(Caller));
}

bool instrument(Function &F, Stage When, SiteTable &Sites, FunctionAnalysisManager &Analyses) {
  SmallVector<KnownCall, 16> Calls = knownCallsIn(F);
  if (Calls.empty())
    return false;

  bool Changed = false;
  ObjectFinder Objects(F);
  OptimizationRemarkEmitter Remarks(&F);
  for (const KnownCall &Known : Calls) {
    Decision Made = decide(Known, When, Objects);
    if (Made.What == Action::RefineBounds) {
      Changed |= refineBounds(Known, Objects, Sites);
    } else if (Made.What == Action::Rewrite) {
      account(Known, Made, Remarks);
      if (When == Stage::Early) {
        inferAttributes(Known, Analyses);
        // Two calls merged into one would no longer have a site to refine.
        Known.Call->setCannotMerge();
      }
      rewriteCall(Known, Objects, Sites);
      Changed = true;
    } else if (When == Stage::Late) {
      account(Known, Made, Remarks);
    }
  }
  return Changed;
}

} // namespace

bool instrumentCalls(Module &M, Stage When, FunctionAnalysisManager &Analyses) {
  bool Changed = false;
  SiteTable Sites(M);
  for (Function &F : M) {
    if (F.isDeclaration() || !mayCallRuntime(F))
      continue;
    Changed |= instrument(F, When, Sites, Analyses);
    Changed |= markOptedOutCalls(F);
  }
  return Changed;
}

} // namespace secheap
