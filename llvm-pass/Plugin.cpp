// Places the passes in clang's pipelines, and names them for `opt -passes=`.
#include "OptOut.h"
#include "Pipeline.h"
#include "SecHeapPass.h"
#include "Tokens.h"

#include "llvm/Passes/PassBuilder.h"

#if __has_include("llvm/Plugins/PassPlugin.h")
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

using namespace llvm;
using namespace secheap;

static bool parsePassName(StringRef Name, ModulePassManager &Passes,
                          ArrayRef<PassBuilder::PipelineElement> /*Inner*/) {
  bool Early = Name == "secheap" || Name == "secheap-early";
  bool Late = Name == "secheap" || Name == "secheap-late";
  if (Early)
    Passes.addPass(SecHeapPass(Stage::Early));
  if (Late)
    Passes.addPass(SecHeapPass(Stage::Late));
  return Early || Late;
}

void secheap::registerPasses(PassBuilder &Builder) {
  // The callbacks' other parameters differ between LLVM's versions.
  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, auto...) { Passes.addPass(SecHeapPass(Stage::Early)); });
  // The last point at which a function is simplified before it is inlined into its callers.
  Builder.registerScalarOptimizerLateEPCallback(
      [](FunctionPassManager &Passes, auto...) { Passes.addPass(MarkOptOutsPass()); });
  auto KeepTokens = [Pass = KeepTokensPass()](FunctionPassManager &Passes, auto...) {
    Passes.addPass(KeepTokensPass(Pass));
  };
  Builder.registerPeepholeEPCallback(KeepTokens);
  Builder.registerScalarOptimizerLateEPCallback(KeepTokens);
  Builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &Passes, auto...) { Passes.addPass(SecHeapPass(Stage::Late)); });
  Builder.registerPipelineParsingCallback(parsePassName);
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "secheap", SECHEAP_VERSION, registerPasses};
}
