#include "SecHeapPass.h"

#include "BitFields.h"
#include "BuildNote.h"
#include "CheckAccesses.h"
#include "Classify.h"
#include "Fields.h"
#include "Fortify.h"
#include "GlobalObjects.h"
#include "Handover.h"
#include "Level.h"
#include "OptOut.h"
#include "Prove.h"
#include "Rewrite.h"
#include "StackObjects.h"
#include "Tokens.h"
#include "Variadic.h"

#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/TargetParser/Triple.h"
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
  SmallVector<KnownCall, 16> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      if (std::optional<KnownCall> Known = classify(*Call))
        Calls.push_back(*Known);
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

/// Checks the loads and stores, and tells the runtime of stack and global objects.
bool protectObjects(Module &M, FunctionAnalysisManager &Analyses) {
  constexpr StringLiteral DoneFlag = "secheap.protected";
  if (M.getModuleFlag(DoneFlag))
    return false;
  M.addModuleFlag(Module::Max, DoneFlag, 1);
  Exposures Exposed(M.getDataLayout());
  Globals Shared = chooseGlobals(M, Exposed);
  SmallVector<std::pair<Function *, Locals>, 0> Frames;
  for (Function &F : M) {
    returnSanitizerAttribute(F);
    if (F.isDeclaration() || !mayCallRuntime(F))
      continue;
    // The runtime believes a stack object's record only once it has unwound to its frame.
    if (!F.hasUWTable())
      F.setUWTableKind(UWTableKind::Sync);
    if (Locals Escaping = chooseLocals(F, Exposed); !Escaping.empty())
      Frames.emplace_back(&F, std::move(Escaping));
  }
  checkAccesses(M, Analyses);
  for (const auto &[F, Escaping] : Frames)
    recordLocals(*F, Escaping);
  if (!Shared.empty() || !Frames.empty())
    recordGlobals(M, Shared);
  return true;
}

/// CUDA, HIP, SYCL and OpenMP compile a file once more for each device, with the host's flags.
bool isForDevice(const Module &M) {
  const Triple &Target = Triple(M.getTargetTriple());
  return Target.isNVPTX() || Target.isAMDGPU() || Target.isSPIR() || Target.isSPIRV() ||
         M.getModuleFlag("openmp-device");
}

/// Why the module cannot be instrumented; empty if it can.
std::string findObstacle(const Module &M) {
  const Triple &Target = Triple(M.getTargetTriple()); // A string before LLVM 21.
  bool Supported = Target.isOSLinux() && M.getDataLayout().getPointerSize() == 8 &&
                   (Target.getArch() == Triple::x86_64 || Target.getArch() == Triple::aarch64);
  if (!Supported && !Target.str().empty())
    return "SecHeap supports 64-bit Linux on x86-64 and AArch64, not '" + Target.str() + "'";

  for (const Function &F : M)
    for (Attribute::AttrKind Kind : {Attribute::SanitizeAddress, Attribute::SanitizeHWAddress,
                                     Attribute::SanitizeMemory, Attribute::SanitizeThread})
      if (F.hasFnAttribute(Kind) && !borrowsSanitizerAttribute(F))
        return "SecHeap cannot be combined with a sanitizer that has its own allocator (" +
               Attribute::getNameFromAttrKind(Kind).str() + ")";
  return {};
}

} // namespace

PreservedAnalyses SecHeapPass::run(Module &M, ModuleAnalysisManager &Analyses) const {
  if (isForDevice(M))
    return PreservedAnalyses::all();
  if (std::string Obstacle = findObstacle(M); !Obstacle.empty()) {
    if (When == Stage::Early)
      M.getContext().emitError(Obstacle);
    return PreservedAnalyses::all();
  }

  FunctionAnalysisManager &FunctionAnalyses =
      Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = When == Stage::Early && inlineFortifyWrappers(M);
  Changed |= When == Stage::Early && attachTokens(M);
  if (Changed)
    FunctionAnalyses.clear(); // Some are of functions that are gone.

  if (When == Stage::Early) {
    Changed |= adoptOptOuts(M);
    Changed |= adoptLevel(M);
    Changed |= addBuildNote(M);
    Changed |= handover::erase(M);
  }

  SiteTable Sites(M);
  for (Function &F : M) {
    if (F.isDeclaration() || !mayCallRuntime(F))
      continue;
    Changed |= instrument(F, When, Sites, FunctionAnalyses);
    Changed |= markOptedOutCalls(F);
  }
  if (When == Stage::Early && levelOf(M) != Level::Calls) {
    for (Function &F : M)
      narrowBitFields(F);
    checkIndexedFields(M);
  }
  Changed |= removeFieldMarkers(M);
  if (When == Stage::Late) {
    Changed |= protectObjects(M, FunctionAnalyses);
    for (Function &F : M)
      Changed |= bypassForOtherCallees(F);
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace secheap
