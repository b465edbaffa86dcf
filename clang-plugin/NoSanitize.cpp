#include "NoSanitize.h"

#include "Handover.h"
#include "TopLevel.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ASTMutationListener.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace secheap {

bool hasOptedOut(const FunctionDecl &Function) {
  if (Function.hasAttr<DisableSanitizerInstrumentationAttr>())
    return true;
  for (const auto *Attribute : Function.specific_attrs<NoSanitizeAttr>())
    if (llvm::is_contained(Attribute->sanitizers(), "secheap") ||
        llvm::is_contained(Attribute->sanitizers(), "all"))
      return true;
  if (!isLambdaCallOperator(&Function))
    return false;
  const auto *Outer = dyn_cast_or_null<FunctionDecl>(Function.getParentFunctionOrMethod());
  return Outer && hasOptedOut(*Outer);
}

namespace {

/// Acts as a pragma around each "secheap" would, so that other names still get their warning.
class WarningMuffler {
public:
  explicit WarningMuffler(Preprocessor &Tokens)
      : Tokens(&Tokens), Diagnostics(&Tokens.getDiagnostics()) {}

  void operator()(const Token &Next) {
    if (IsMuffling && Next.getLocation().isValid()) {
      Diagnostics->popMappings(Next.getLocation());
      IsMuffling = false;
    }
    if (Next.is(tok::identifier)) {
      IsInAttribute = Next.getIdentifierInfo()->isStr("no_sanitize") ||
                      Next.getIdentifierInfo()->isStr("__no_sanitize__");
    } else if (Next.is(tok::r_paren)) {
      IsInAttribute = false;
    } else if (IsInAttribute && Next.is(tok::string_literal) &&
               Tokens->getSpelling(Next) == "\"secheap\"") {
      Diagnostics->pushMappings(Next.getLocation());
      Diagnostics->setSeverity(diag::warn_unknown_sanitizer_ignored, diag::Severity::Ignored,
                               Next.getLocation());
      IsMuffling = true;
    }
  }

private:
  Preprocessor *Tokens;
  DiagnosticsEngine *Diagnostics;
  bool IsInAttribute = false;
  bool IsMuffling = false;
};

/// clang turns the older spellings into this attribute too.
bool hasOptedOutOfAddress(const Decl &Declaration) {
  return llvm::any_of(Declaration.specific_attrs<NoSanitizeAttr>(), [](const NoSanitizeAttr *A) {
    return static_cast<bool>(A->getMask() &
                             (SanitizerKind::Address | SanitizerKind::KernelAddress));
  });
}

/// Nothing of the attribute reaches IR, but an annotation does.
void addAnnotation(Decl &Declaration, StringRef Text) {
  auto IsThere = [&](const AnnotateAttr *A) { return A->getAnnotation() == Text; };
  if (!Declaration.isTemplated() &&
      llvm::none_of(Declaration.specific_attrs<AnnotateAttr>(), IsThere))
    Declaration.addAttr(
        AnnotateAttr::CreateImplicit(Declaration.getASTContext(), Text, nullptr, 0));
}

void annotate(FunctionDecl &Function) {
  if (Function.hasAttr<DisableSanitizerInstrumentationAttr>())
    return;
  if (hasOptedOut(Function))
    addAnnotation(Function, handover::OptOutAnnotation);
  else if (hasOptedOutOfAddress(Function))
    addAnnotation(Function, handover::NoAccessesAnnotation);
}

// NOLINTNEXTLINE(misc-multiple-inheritance): both are clang's interfaces.
class NoSanitizeConsumer : public ASTConsumer, public ASTMutationListener {
public:
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    forEachTopLevel(Group, [](Decl &Declaration) {
      if (auto *Function = dyn_cast<FunctionDecl>(&Declaration))
        annotate(*Function);
      else if (isa<VarDecl>(Declaration) && hasOptedOutOfAddress(Declaration))
        addAnnotation(Declaration, handover::NoAccessesAnnotation);
    });
    return true;
  }

  void HandleInlineFunctionDefinition(FunctionDecl *Function) override { annotate(*Function); }

  ASTMutationListener *GetASTMutationListener() override { return this; }

  /// No consumer is shown a lambda, but it is marked before any code can refer to it.
  void DeclarationMarkedUsed(const Decl *Declaration) override {
    if (const auto *Function = dyn_cast<FunctionDecl>(Declaration))
      annotate(*const_cast<FunctionDecl *>(Function));
  }
};

} // namespace

std::unique_ptr<ASTConsumer> makeNoSanitizeConsumer(Preprocessor &Tokens) {
  Tokens.setTokenWatcher(WarningMuffler(Tokens));
  return std::make_unique<NoSanitizeConsumer>();
}

} // namespace secheap
