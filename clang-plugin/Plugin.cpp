// What -fplugin= loads: runs the AST consumers ahead of code generation, and the pass after it.
#include "Handover.h"
#include "MarkingConsumer.h"
#include "NoSanitize.h"
#include "Options.h"
#include "Pipeline.h"
#include "Warnings.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace secheap {
namespace {

using Consumers = std::vector<std::unique_ptr<ASTConsumer>>;

/// Marks must stay out of precompiled headers and modules, which may be used without the plugin.
bool generatesCode(const CompilerInstance &Compiler) {
  using namespace frontend;
  return llvm::is_contained({EmitAssembly, EmitBC, EmitLLVM, EmitLLVMOnly, EmitObj},
                            Compiler.getFrontendOpts().ProgramAction) &&
         Compiler.getFrontendOpts().ModuleOutputPath.empty();
}

/// Each consumer sees a declaration in this order, and code generation sees it last. Those that
/// only read the AST stand before those that change it.
Consumers makeConsumers(CompilerInstance &Compiler, const PluginOptions &Options) {
  Consumers All;
  if (Options.Warns)
    All.push_back(makeWarningsConsumer());
  All.push_back(makeNoSanitizeConsumer(Compiler.getPreprocessor()));
  if (generatesCode(Compiler))
    All.push_back(makeMarkingConsumer(Compiler.getASTContext(), Options));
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

void informPass(CodeGenOptions &CodeGen, const PluginOptions &Options) {
  auto Send = [&](StringRef Setting, StringRef Value) {
    CodeGen.DefaultFunctionAttrs.push_back((Setting + "=" + Value).str());
  };
  if (Options.StrictFields)
    Send(handover::StrictFields, "1");
  if (Options.Checked != Level::Calls)
    Send(handover::Level, nameOf(Options.Checked));
  if (!Options.IgnoreLists.empty())
    Send(handover::IgnoreLists, llvm::join(Options.IgnoreLists, {&handover::PathSeparator, 1}));
  // Gives sites their file and line, and the object no debug sections.
  if (CodeGen.getDebugInfo() == llvm::codegenoptions::NoDebugInfo)
    CodeGen.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
}

/// A depfile lists what __has_include found, which is the one way in that is still open.
void addDependencies(CompilerInstance &Compiler, ArrayRef<std::string> Paths) {
  if (PPCallbacks *Listeners = Compiler.getPreprocessor().getPPCallbacks())
    for (const std::string &Path : Paths)
      Listeners->HasInclude({}, Path, /*IsAngled=*/false,
                            Compiler.getFileManager().getOptionalFileRef(Path), SrcMgr::C_User);
}

class SecHeapAction : public PluginASTAction {
public:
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
    // A device has no runtime. The macro stays, since both sides must see the same declarations.
    if (const LangOptions &Language = Compiler.getLangOpts();
        Language.CUDAIsDevice || Language.OpenMPIsTargetDevice || Language.SYCLIsDevice)
      return makeNoSanitizeConsumer(Compiler.getPreprocessor());
    schedulePass(Compiler.getCodeGenOpts());
    informPass(Compiler.getCodeGenOpts(), Options);
    addDependencies(Compiler, Options.IgnoreLists);
    return std::make_unique<MultiplexConsumer>(makeConsumers(Compiler, Options));
  }

private:
  /// Dies with the action, before any consumer runs: a consumer must copy what it needs.
  PluginOptions Options;
};

const FrontendPluginRegistry::Add<SecHeapAction> Registration("secheap", "Heap hardening");

} // namespace
} // namespace secheap
