#include "MarkingConsumer.h"

#include "CallTable.h"
#include "FieldMarkers.h"
#include "TypeMarkers.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclGroup.h"
#include "llvm/ADT/DenseSet.h"

using namespace clang;

namespace secheap {
namespace {

const Row *rowOf(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || !Callee->getDeclContext()->getRedeclContext()->isTranslationUnit())
    return nullptr;
  // The pass matches by symbol; here it is enough to know that these allocate.
  if (Callee->getOverloadedOperator() == OO_New || Callee->getOverloadedOperator() == OO_Array_New)
    return findRow("_Znwm");
  if (!Callee->getIdentifier())
    return nullptr;
  StringRef Name = Callee->getName();
  Name.consume_front("__builtin_");
  return findRow(Name);
}

/// The only writes that a constant expression can make, and a marker would forbid.
bool isConstexprBuiltin(const CallExpr &Call) {
  return llvm::is_contained(
      {"__builtin_memcpy", "__builtin_memmove", "__builtin_wmemcpy", "__builtin_wmemmove"},
      Call.getDirectCallee()->getName());
}

/// What \p S loads or stores, or null.
Expr *objectAccessedBy(Stmt &S) {
  if (auto *Cast = dyn_cast<ImplicitCastExpr>(&S); Cast && Cast->getCastKind() == CK_LValueToRValue)
    return Cast->getSubExpr();
  if (auto *Binary = dyn_cast<BinaryOperator>(&S); Binary && Binary->isAssignmentOp())
    return Binary->getLHS();
  if (auto *Unary = dyn_cast<UnaryOperator>(&S); Unary && Unary->isIncrementDecrementOp())
    return Unary->getSubExpr();
  return nullptr;
}

/// Walks with lists of its own: generated code nests deeper than a stack allows.
class MarkingConsumer : public ASTConsumer {
public:
  MarkingConsumer(ASTContext &Context, const PluginOptions &Options)
      : Context(Context), Fields(Context, Options.StrictFields), Types(Context),
        MarksIndexing(Options.StrictFields && Options.Checked != Level::Calls) {}

  /// Instances of templates come here too.
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *D : Group)
      walk(D);
    return true;
  }
  void HandleInlineFunctionDefinition(FunctionDecl *Function) override { walk(Function); }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *Variable) override { walk(Variable); }

private:
  struct Node {
    Stmt *Statement;
    bool MayBeConstant;
  };

  void walk(Decl *Root) {
    if (Context.getDiagnostics().hasUncompilableErrorOccurred())
      return;
    Declarations.push_back(Root);
    while (!Nodes.empty() || !Declarations.empty()) {
      if (Nodes.empty())
        visit(*Declarations.pop_back_val());
      else
        visit(Nodes.pop_back_val());
    }
  }

  void add(Stmt *Statement, bool MayBeConstant) {
    if (Statement)
      Nodes.push_back({Statement, MayBeConstant});
  }

  void visit(Decl &D) {
    if (D.isInvalidDecl() || D.isTemplated())
      return;
    if (auto *Function = dyn_cast<FunctionDecl>(&D)) {
      visitFunction(*Function);
    } else if (auto *Variable = dyn_cast<VarDecl>(&D)) {
      add(Variable->getInit(), true);
    } else if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, CXXRecordDecl>(D)) {
      llvm::append_range(Declarations, cast<DeclContext>(D).decls());
    }
  }

  void visitFunction(FunctionDecl &Function) {
    if (!Function.doesThisDeclarationHaveABody() || !Walked.insert(&Function).second)
      return;
    Types.markIfAllocator(Function);
    add(Function.getBody(), Function.isConstexpr());
    if (auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
      for (CXXCtorInitializer *Initializer : Constructor->inits())
        add(Initializer->getInit(), Function.isConstexpr());
  }

  /// No consumer is told of implicit functions, or of inline ones in a precompiled header.
  void noteUse(Decl *Used) {
    auto *Function = dyn_cast_or_null<FunctionDecl>(Used);
    if (!Function)
      return;
    // Code generation fixes a function's attributes at its first use.
    Types.markIfAllocator(*Function);
    if (Function->isFromASTFile() || Function->isDefaulted())
      if (FunctionDecl *Definition = Function->getDefinition())
        Declarations.push_back(Definition);
    // Its virtual functions are reached through a table, which no expression names.
    if (auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
      if (Constructor->getParent()->isFromASTFile() &&
          Walked.insert(Constructor->getParent()).second)
        for (CXXMethodDecl *Method : Constructor->getParent()->methods())
          if (Method->isVirtual() || isa<CXXDestructorDecl>(Method))
            noteUse(Method);
  }

  void visitCall(CallExpr &Call, QualType Result, bool MayBeConstant) {
    const Row *Info = rowOf(Call);
    if (!Info || Call.isInstantiationDependent())
      return;
    if (Info->Kind == Role::Allocator)
      Types.mark(Call, Result);
    else if (Info->Kind == Role::Libc && !(MayBeConstant && isConstexprBuiltin(Call)))
      Fields.mark(Call, *Info);
  }

  void visit(Node Current) {
    Stmt *S = Current.Statement;
    if (Expr *Object = MarksIndexing && !Current.MayBeConstant ? objectAccessedBy(*S) : nullptr)
      Fields.markIndexed(*Object);
    if (auto *Call = dyn_cast<CallExpr>(S)) {
      visitCall(*Call, Call->getType(), Current.MayBeConstant);
    } else if (auto *Cast = dyn_cast<CastExpr>(S); Cast && Cast->getCastKind() == CK_BitCast) {
      // A cast is seen before its call, and marking a call a second time changes nothing.
      if (auto *Inner = dyn_cast<CallExpr>(Cast->getSubExpr()->IgnoreParenCasts()))
        visitCall(*Inner, Cast->getType(), Current.MayBeConstant);
    } else if (auto *New = dyn_cast<CXXNewExpr>(S)) {
      Types.mark(*New);
    } else if (auto *Lambda = dyn_cast<LambdaExpr>(S)) {
      // A generic lambda's body is a template.
      Declarations.push_back(Lambda->getCallOperator());
      for (Expr *Capture : Lambda->capture_inits())
        add(Capture, Current.MayBeConstant);
      return;
    } else {
      followReference(*S);
    }
    for (Stmt *Child : S->children())
      add(Child, Current.MayBeConstant);
  }

  /// Code that runs for \p S, but is not among its children.
  void followReference(Stmt &S) {
    if (auto *Name = dyn_cast<DeclRefExpr>(&S))
      noteUse(Name->getDecl());
    else if (auto *Member = dyn_cast<MemberExpr>(&S))
      noteUse(Member->getMemberDecl());
    else if (auto *Construct = dyn_cast<CXXConstructExpr>(&S))
      noteUse(Construct->getConstructor());
    else if (auto *Initializer = dyn_cast<CXXDefaultInitExpr>(&S))
      add(Initializer->getExpr(), true);
    else if (auto *Argument = dyn_cast<CXXDefaultArgExpr>(&S))
      add(Argument->getExpr(), true);
    else if (auto *Region = dyn_cast<CapturedStmt>(&S))
      add(Region->getCapturedStmt(), false);
  }

  ASTContext &Context;
  FieldMarkers Fields;
  TypeMarkers Types;
  bool MarksIndexing;
  SmallVector<Decl *, 16> Declarations;
  SmallVector<Node, 64> Nodes;
  llvm::DenseSet<const Decl *> Walked;
};

} // namespace

std::unique_ptr<ASTConsumer> makeMarkingConsumer(ASTContext &Context,
                                                 const PluginOptions &Options) {
  return std::make_unique<MarkingConsumer>(Context, Options);
}

} // namespace secheap
