#include "SecHeapPass.h"

#include "BitFields.h"
#include "BuildNote.h"
#include "CheckAccesses.h"
#include "Classify.h"
#include "Fields.h"
#include "Fortify.h"
#include "GlobalObjects.h"
#include "Handover.h"
#include "InstrumentCalls.h"
#include "Level.h"
#include "OptOut.h"
#include "StackObjects.h"
#include "Tokens.h"
#include "Variadic.h"

#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace secheap {
namespace {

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

bool runEarly(Module &M, FunctionAnalysisManager &Analyses) {
  bool Changed = inlineFortifyWrappers(M);
  Changed |= attachTokens(M);
  if (Changed)
    Analyses.clear(); // Some are of functions that are gone.

  Changed |= adoptOptOuts(M);
  Changed |= adoptLevel(M);
  Changed |= addBuildNote(M);
  Changed |= handover::erase(M);
  Changed |= instrumentCalls(M, Stage::Early, Analyses);
  if (levelOf(M) != Level::Calls) {
    for (Function &F : M)
      narrowBitFields(F);
    checkIndexedFields(M);
  }
  return removeFieldMarkers(M) || Changed;
}

bool runLate(Module &M, FunctionAnalysisManager &Analyses) {
  bool Changed = instrumentCalls(M, Stage::Late, Analyses);
  Changed |= removeFieldMarkers(M);
  Changed |= protectObjects(M, Analyses);
  for (Function &F : M)
    Changed |= bypassForOtherCallees(F);
  return Changed;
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
  bool Changed =
      When == Stage::Early ? runEarly(M, FunctionAnalyses) : runLate(M, FunctionAnalyses);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace secheap
