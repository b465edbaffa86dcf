// What the warnings need to know of control and data flow, read off the AST. Where in doubt, each
// answer is the one that leads to no warning.
#pragma once

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

#include <optional>

namespace secheap::flow {

using Statements = llvm::SmallVector<const clang::Stmt *, 8>;

inline const clang::VarDecl *variableOf(const clang::Expr *E) {
  const auto *Name = llvm::dyn_cast<clang::DeclRefExpr>(E->IgnoreParenCasts());
  return Name ? llvm::dyn_cast<clang::VarDecl>(Name->getDecl()) : nullptr;
}

/// Whether \p Test holds for \p S or anything in it.
inline bool contains(const clang::Stmt *S, llvm::function_ref<bool(const clang::Stmt *)> Test) {
  return S && (Test(S) || llvm::any_of(S->children(),
                                       [&](const clang::Stmt *C) { return contains(C, Test); }));
}

inline bool hasLabel(const clang::Stmt *S) {
  return contains(S, llvm::IsaPred<clang::LabelStmt, clang::SwitchCase>);
}

/// Whether the statement after \p S cannot be reached from it.
inline bool leaves(const clang::Stmt *S, const clang::ASTContext &Context);

inline std::optional<bool> constantTruth(const clang::Expr *E, const clang::ASTContext &Context) {
  bool Value = false;
  if (!E || E->isValueDependent())
    return std::nullopt;
  if (E->EvaluateAsBooleanCondition(Value, Context))
    return Value;
  // One side can decide alone, whatever the other is.
  const auto *Logic = llvm::dyn_cast<clang::BinaryOperator>(E->IgnoreParenImpCasts());
  if (Logic && Logic->isLogicalOp()) {
    const bool Decisive = Logic->getOpcode() == clang::BO_LOr;
    if (constantTruth(Logic->getRHS(), Context) == Decisive)
      return Decisive;
  }
  return std::nullopt;
}

inline Statements liveBranches(const clang::Expr *Condition, const clang::Stmt *Then,
                               const clang::Stmt *Else, const clang::ASTContext &Context) {
  std::optional<bool> Truth = constantTruth(Condition, Context);
  if (!Truth)
    return {Condition, Then, Else};
  return {Condition, *Truth ? Then : Else};
}

inline Statements liveStatements(const clang::CompoundStmt &Block,
                                 const clang::ASTContext &Context) {
  Statements Live;
  bool IsReached = true;
  for (const clang::Stmt *S : Block.body()) {
    if (!IsReached && !hasLabel(S))
      continue;
    Live.push_back(S);
    IsReached = !leaves(S, Context);
  }
  return Live;
}

/// The children of \p S that may run. Some are null.
inline Statements liveChildren(const clang::Stmt *S, const clang::ASTContext &Context) {
  using namespace clang;
  if (const auto *Block = dyn_cast<CompoundStmt>(S))
    return liveStatements(*Block, Context);
  if (const auto *If = dyn_cast<IfStmt>(S))
    return liveBranches(If->getCond(), If->getThen(), If->getElse(), Context);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(S))
    return liveBranches(Choice->getCond(), Choice->getTrueExpr(), Choice->getFalseExpr(), Context);
  if (const auto *While = dyn_cast<WhileStmt>(S))
    return liveBranches(While->getCond(), While->getBody(), nullptr, Context);
  if (const auto *For = dyn_cast<ForStmt>(S);
      For && constantTruth(For->getCond(), Context) == false)
    return {For->getInit()};
  if (const auto *Switch = dyn_cast<SwitchStmt>(S);
      Switch && constantTruth(Switch->getCond(), Context).has_value())
    return {};
  if (const auto *Logic = dyn_cast<BinaryOperator>(S);
      Logic && Logic->isLogicalOp() &&
      constantTruth(Logic->getLHS(), Context) == (Logic->getOpcode() == BO_LOr))
    return {Logic->getLHS()};
  if (const auto *Generic = dyn_cast<GenericSelectionExpr>(S))
    return {Generic->getResultExpr()};
  if (const auto *Choice = dyn_cast<ChooseExpr>(S))
    return {Choice->getChosenSubExpr()};
  if (const auto *Call = dyn_cast<CallExpr>(S); Call && Call->isUnevaluatedBuiltinCall(Context))
    return {};
  if (const auto *Lambda = dyn_cast<LambdaExpr>(S);
      Lambda && Lambda->getCallOperator()->isDependentContext())
    return {};
  if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, CXXTypeidExpr>(S))
    return {};
  return {S->child_begin(), S->child_end()};
}

inline bool leaves(const clang::Stmt *S, const clang::ASTContext &Context) {
  using namespace clang;
  if (!S)
    return false;
  if (const auto *Block = dyn_cast<CompoundStmt>(S))
    return !Block->body_empty() && leaves(Block->body_back(), Context);
  if (const auto *If = dyn_cast<IfStmt>(S)) {
    const bool Then = leaves(If->getThen(), Context);
    const bool Else = leaves(If->getElse(), Context);
    return Then == Else ? Then : constantTruth(If->getCond(), Context) == Then;
  }
  if (const auto *Loop = dyn_cast<DoStmt>(S))
    return leaves(Loop->getBody(), Context);
  if (const auto *Case = dyn_cast<SwitchCase>(S))
    return leaves(Case->getSubStmt(), Context);
  if (const auto *Label = dyn_cast<LabelStmt>(S))
    return leaves(Label->getSubStmt(), Context);
  if (const auto *E = dyn_cast<Expr>(S))
    S = E->IgnoreParenCasts();
  if (const auto *Call = dyn_cast<CallExpr>(S))
    return Call->getDirectCallee() && Call->getDirectCallee()->isNoReturn();
  return isa<ReturnStmt, GotoStmt, IndirectGotoStmt, BreakStmt, ContinueStmt, CXXThrowExpr>(S);
}

/// Whether \p S does more with \p Variable than read it, or with \p AllowAssignment assign to it.
inline bool touches(const clang::Stmt *S, const clang::VarDecl *Variable, bool AllowAssignment) {
  using namespace clang;
  if (!S || isa<UnaryExprOrTypeTraitExpr>(S))
    return false;
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    return Name->getDecl() == Variable;
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
      Cast && Cast->getCastKind() == CK_LValueToRValue &&
      isa<DeclRefExpr>(Cast->getSubExpr()->IgnoreParens()))
    return false;
  if (const auto *Assignment = dyn_cast<BinaryOperator>(S);
      AllowAssignment && Assignment && Assignment->isAssignmentOp() &&
      isa<DeclRefExpr>(Assignment->getLHS()->IgnoreParens()))
    return touches(Assignment->getRHS(), Variable, AllowAssignment);
  AllowAssignment &= !isa<LambdaExpr>(S);
  return llvm::any_of(S->children(),
                      [&](const Stmt *Child) { return touches(Child, Variable, AllowAssignment); });
}

/// Whether \p S changes nothing on the way to the next statement, as a test for null does.
inline bool isQuiet(const clang::Stmt *S, const clang::ASTContext &Context) {
  using namespace clang;
  if (const auto *If = dyn_cast<IfStmt>(S))
    return !If->getElse() && !If->hasInitStorage() && !If->hasVarStorage() &&
           !If->getCond()->HasSideEffects(Context) && leaves(If->getThen(), Context);
  if (const auto *Declarations = dyn_cast<DeclStmt>(S))
    return llvm::all_of(Declarations->children(), [&](const Stmt *Child) {
      const auto *Value = dyn_cast_or_null<Expr>(Child);
      return Value && !Value->HasSideEffects(Context);
    });
  return isa<NullStmt>(S);
}

} // namespace secheap::flow
