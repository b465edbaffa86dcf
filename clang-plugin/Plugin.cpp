// What -fplugin= loads: runs the AST consumers ahead of code generation, and the pass after it.
#include "Options.h"
#include "Pipeline.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace secheap {
namespace {

using Consumers = std::vector<std::unique_ptr<ASTConsumer>>;

/// Each consumer sees a declaration in this order, and code generation sees it last. Those that
/// only read the AST stand before those that change it.
Consumers makeConsumers([[maybe_unused]] CompilerInstance &Compiler,
                        [[maybe_unused]] const PluginOptions &Options) {
  Consumers All;
  return All;
}

void defineMacro(Preprocessor &Macros) {
  Macros.setPredefines("#define __SANITIZE_SECHEAP__ 1\n" + Macros.getPredefines());
}

void schedulePass(CodeGenOptions &CodeGen) {
  bool IsScheduled = llvm::any_of(CodeGen.PassPlugins, [](StringRef Path) {
    StringRef Name = llvm::sys::path::filename(Path);
    return Name == "SecHeapPass.so" || Name == "SecHeapPlugin.so";
  });
  if (IsScheduled)
    return;
  CodeGen.PassBuilderCallbacks.emplace_back(registerPasses);
  // -save-temps leaves the optimizer to a later process, which never calls a frontend plugin.
  if (!CodeGen.SaveTempsFilePrefix.empty())
    CodeGen.DisableLLVMPasses = false;
}

class SecHeapAction : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &Compiler,
                 const std::vector<std::string> &Arguments) override {
    llvm::Expected<PluginOptions> Parsed = parsePluginOptions(Arguments);
    if (!Parsed) {
      DiagnosticsEngine &Diagnostics = Compiler.getDiagnostics();
      Diagnostics.Report(Diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
          << llvm::toString(Parsed.takeError());
      return false;
    }
    Options = *Parsed;
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef /*File*/) override {
    defineMacro(Compiler.getPreprocessor());
    schedulePass(Compiler.getCodeGenOpts());
    return std::make_unique<MultiplexConsumer>(makeConsumers(Compiler, Options));
  }

  /// Dies with the action, before any consumer runs: a consumer must copy what it needs.
  PluginOptions Options;
};

// NOLINTNEXTLINE(cert-err58-cpp, bugprone-throwing-static-initialization): clang's way to register.
const FrontendPluginRegistry::Add<SecHeapAction> Registration("secheap", "Heap hardening");

} // namespace
} // namespace secheap
