#include "Warnings.h"

#include "Flow.h"
#include "NoSanitize.h"
#include "TopLevel.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace secheap {
namespace {

using flow::variableOf;

/// The name of the libc function that \p S calls; empty for anything else.
StringRef libcName(const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || !Callee->getIdentifier() || Callee->getBuiltinID() == 0 ||
      Call->getNumArgs() != Callee->getNumParams() || Call->getNumArgs() == 0)
    return {};
  StringRef Name = Callee->getName();
  Name.consume_front("__builtin_");
  return Name;
}

/// `Target = malloc(...)`, or the like.
struct Allocation {
  const VarDecl *Variable = nullptr; ///< Null if the target is a member, say.
  const Expr *Target = nullptr;      ///< Null in a declaration.
  QualType Pointer;
  const Expr *Call = nullptr;
  SmallVector<const Expr *, 2> Factors; ///< The size is their product, times Unit.
  uint64_t Unit = 1;
};

class FunctionChecker {
public:
  explicit FunctionChecker(const FunctionDecl &Function)
      : Context(Function.getASTContext()), Body(Function.getBody()) {}

  void check(const Stmt *S) {
    if (!S)
      return;
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S);
        Lambda && hasOptedOut(*Lambda->getCallOperator()))
      return;
    for (const Allocation &Block : allocationsIn(S))
      checkSizeOfPointer(Block);
    flow::Statements Children = flow::liveChildren(S, Context);
    for (auto [Index, Child] : llvm::enumerate(Children)) {
      if (isa<CompoundStmt>(S))
        checkUses(Children, Index);
      check(Child);
    }
  }

private:
  std::optional<uint64_t> constant(const Expr *E) const {
    Expr::EvalResult Result;
    // Below 2^31, so that no product of two overflows.
    if (E->isValueDependent() || !E->EvaluateAsInt(Result, Context) ||
        !Result.Val.getInt().isIntN(31) || Result.Val.getInt().isNegative())
      return std::nullopt;
    return Result.Val.getInt().getZExtValue();
  }

  /// Zero if it is not a constant.
  uint64_t sizeOf(QualType Type) const {
    if (Type->isIncompleteType() || Type->isFunctionType() || Type->isSizelessType() ||
        !Type->isConstantSizeType())
      return 0;
    return Context.getTypeSizeInChars(Type).getQuantity();
  }

  bool isSame(const Expr *A, const Expr *B) const {
    llvm::FoldingSetNodeID First;
    llvm::FoldingSetNodeID Second;
    A->IgnoreParenCasts()->Profile(First, Context, /*Canonical=*/true);
    B->IgnoreParenCasts()->Profile(Second, Context, /*Canonical=*/true);
    return First == Second && !A->HasSideEffects(Context);
  }

  static void addFactors(const Expr *Size, Allocation &Block) {
    const auto *Product = dyn_cast<BinaryOperator>(Size->IgnoreParenImpCasts());
    if (Product && Product->getOpcode() == BO_Mul) {
      addFactors(Product->getLHS(), Block);
      addFactors(Product->getRHS(), Block);
    } else {
      Block.Factors.push_back(Size->IgnoreParenImpCasts());
    }
  }

  bool readSize(const Expr *Value, Allocation &Block) const {
    Block.Call = Value->IgnoreParenCasts();
    if (const auto *New = dyn_cast<CXXNewExpr>(Block.Call)) {
      const Expr *Count = New->getArraySize().value_or(nullptr);
      if (!Count || !New->getOperatorNew()->isReplaceableGlobalAllocationFunction())
        return false;
      addFactors(Count, Block);
      Block.Unit = sizeOf(New->getAllocatedType());
      return Block.Unit != 0;
    }
    StringRef Name = libcName(Block.Call);
    if (Name != "malloc" && Name != "calloc" && Name != "realloc")
      return false;
    for (const Expr *Size :
         llvm::drop_begin(cast<CallExpr>(Block.Call)->arguments(), Name == "realloc" ? 1 : 0))
      addFactors(Size, Block);
    return true;
  }

  SmallVector<Allocation, 1> allocationsIn(const Stmt *S) const {
    SmallVector<Allocation, 1> Found;
    auto Add = [&](const Expr *Target, const VarDecl *Variable, QualType Type, const Expr *Value) {
      Allocation Block;
      Block.Variable = Variable;
      Block.Target = Target;
      Block.Pointer = Type;
      if (Value && Type->isPointerType() && readSize(Value, Block))
        Found.push_back(Block);
    };
    if (const auto *Set = dyn_cast<BinaryOperator>(S); Set && Set->getOpcode() == BO_Assign)
      Add(Set->getLHS(), variableOf(Set->getLHS()), Set->getType(), Set->getRHS());
    else if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      for (const Decl *Declaration : Declarations->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(Declaration))
          Add(nullptr, Variable, Variable->getType(), Variable->getInit());
    return Found;
  }

  bool isTarget(const Allocation &Block, const Expr *E) const {
    return Block.Variable ? variableOf(E) == Block.Variable : isSame(Block.Target, E);
  }

  /// Returns whether it warned. clang 19 applies neither -Werror nor the rule for system headers to
  /// a plugin's warnings.
  template <size_t N, typename... Values>
  bool warn(const Expr *At, const char (&Text)[N], const Values &...Arguments) const {
    DiagnosticsEngine &Diagnostics = Context.getDiagnostics();
    SourceLocation Place = At->getExprLoc();
    if (Context.getSourceManager().isInSystemHeader(Place) ||
        Context.getSourceManager().isInSystemMacro(Place))
      return false;
    auto Level =
        Diagnostics.getWarningsAsErrors() ? DiagnosticsEngine::Error : DiagnosticsEngine::Warning;
    DiagnosticBuilder Warning = Diagnostics.Report(Place, Diagnostics.getCustomDiagID(Level, Text));
    ((Warning << At->getSourceRange()) << ... << Arguments);
    return true;
  }

  template <size_t N> DiagnosticBuilder note(const Expr *At, const char (&Text)[N]) const {
    DiagnosticsEngine &Diagnostics = Context.getDiagnostics();
    return Diagnostics.Report(At->getExprLoc(),
                              Diagnostics.getCustomDiagID(DiagnosticsEngine::Note, Text));
  }

  /// Empty if \p E is not written out in one piece, as in the body of a macro.
  FixItHint surround(const Expr *E, StringRef Before, StringRef After) const {
    const SourceManager &Sources = Context.getSourceManager();
    CharSourceRange Range = Lexer::makeFileCharRange(
        CharSourceRange::getTokenRange(E->getSourceRange()), Sources, Context.getLangOpts());
    if (Range.isInvalid())
      return {};
    if (After.empty())
      return FixItHint::CreateInsertion(Range.getBegin(), Before);
    if (Before.empty())
      return FixItHint::CreateInsertion(Range.getEnd(), After);
    StringRef Text = Lexer::getSourceText(Range, Sources, Context.getLangOpts());
    return FixItHint::CreateReplacement(Range, (Before + Text + After).str());
  }

  /// A pointee that is no larger than a pointer fits anyway.
  void checkSizeOfPointer(const Allocation &Block) const {
    const QualType Pointee = Block.Pointer->getPointeeType();
    const uint64_t Needed = sizeOf(Pointee);
    if (Block.Unit != 1 || Needed <= sizeOf(Block.Pointer))
      return;
    const UnaryExprOrTypeTraitExpr *Size = nullptr;
    for (const Expr *Factor : Block.Factors) {
      const auto *Trait = dyn_cast<UnaryExprOrTypeTraitExpr>(Factor);
      if (Trait && Trait->getKind() == UETT_SizeOf &&
          Context.hasSameUnqualifiedType(Trait->getTypeOfArgument(), Block.Pointer))
        Size = Trait;
    }
    // A constant that comes out at whole objects may well be a count of words.
    if (!Size || constantSize(Block).value_or(1) % Needed == 0)
      return;
    if (!warn(Size,
              "'sizeof' gives the %0 bytes of a pointer, but the block is to "
              "hold %1, of %2 bytes [secheap]",
              sizeOf(Block.Pointer), Pointee, Needed))
      return;
    FixItHint Fix;
    if (!Size->isArgumentType())
      Fix = surround(Size->getArgumentExpr()->IgnoreParens(), "*", "");
    else if (auto Written = Size->getArgumentTypeInfo()->getTypeLoc().getAs<PointerTypeLoc>();
             Written && Written.getStarLoc().isFileID() && !Pointee->isArrayType())
      Fix = FixItHint::CreateRemoval(Written.getStarLoc());
    note(Size, "take the size of what it points to") << Fix;
  }

  std::optional<uint64_t> constantSize(const Allocation &Block) const {
    uint64_t Size = Block.Unit;
    for (const Expr *Factor : Block.Factors) {
      std::optional<uint64_t> Value = constant(Factor);
      if (!Value)
        return std::nullopt;
      Size = llvm::SaturatingMultiply(Size, *Value);
    }
    return Size;
  }

  /// Follows the block that the statement at \p Index allocates through those after it.
  void checkUses(ArrayRef<const Stmt *> Sequence, size_t Index) {
    const Stmt *S = Sequence[Index];
    for (const Allocation &Block : allocationsIn(S)) {
      if (const auto *Declarations = dyn_cast<DeclStmt>(S);
          Declarations && *std::prev(Declarations->decl_end()) != Block.Variable &&
          flow::touches(S, Block.Variable, /*AllowAssignment=*/false))
        continue;
      checkTerminator(Block, Sequence.take_front(Index), Sequence.drop_front(Index + 1));
      checkConstantWrites(Block, Sequence.drop_front(Index + 1));
    }
  }

  /// The call of strlen that gives \p Length, on the spot or in the statement before.
  const CallExpr *findStrlen(const Expr *Length, ArrayRef<const Stmt *> Before) const {
    if (const VarDecl *Variable = variableOf(Length); Variable && !Before.empty()) {
      const auto *Declaration = dyn_cast<DeclStmt>(Before.back());
      const auto *Set = dyn_cast<BinaryOperator>(Before.back());
      if (Declaration && *std::prev(Declaration->decl_end()) == Variable && Variable->hasInit())
        Length = Variable->getInit();
      else if (Set && Set->getOpcode() == BO_Assign && variableOf(Set->getLHS()) == Variable)
        Length = Set->getRHS();
      else if (flow::isQuiet(Before.back(), Context) && !flow::hasLabel(Before.back()))
        return findStrlen(Length, Before.drop_back());
    }
    Length = Length->IgnoreParenCasts();
    return libcName(Length) == "strlen" ? cast<CallExpr>(Length) : nullptr;
  }

  /// The call that \p S starts with, perhaps once a condition without side effects holds.
  const CallExpr *leadingCall(const Stmt *S) const {
    if (const auto *If = dyn_cast<IfStmt>(S))
      return If->hasInitStorage() || If->hasVarStorage() || !If->getCond() ||
                     If->getCond()->HasSideEffects(Context) ||
                     flow::constantTruth(If->getCond(), Context) == false
                 ? nullptr
                 : leadingCall(If->getThen());
    if (const auto *Block = dyn_cast<CompoundStmt>(S))
      return Block->body_empty() ? nullptr : leadingCall(Block->body_front());
    if (const auto *Return = dyn_cast<ReturnStmt>(S); Return && Return->getRetValue())
      S = Return->getRetValue();
    const auto *E = dyn_cast<Expr>(S);
    return E ? dyn_cast<CallExpr>(E->IgnoreParenCasts()) : nullptr;
  }

  void checkTerminator(const Allocation &Block, ArrayRef<const Stmt *> Before,
                       ArrayRef<const Stmt *> After) const {
    SmallVector<const Expr *, 2> Factors = Block.Factors;
    llvm::erase_if(Factors, [&](const Expr *Factor) { return constant(Factor) == 1U; });
    const CallExpr *Length =
        Block.Unit == 1 && Factors.size() == 1 ? findStrlen(Factors.front(), Before) : nullptr;
    if (!Length)
      return;
    for (const Stmt *S : After) {
      const CallExpr *Copy = leadingCall(S);
      if (Copy && (libcName(Copy) == "strcpy" || libcName(Copy) == "stpcpy") &&
          isTarget(Block, Copy->getArg(0)) && isSame(Copy->getArg(1), Length->getArg(0))) {
        if (!warn(Copy,
                  "'%0' writes the string's terminator one byte past the end "
                  "of the block [secheap]",
                  libcName(Copy)))
          return;
        note(Factors.front(), "add 1 for the terminator, which 'strlen' does not count")
            << (Block.Factors.size() == 1 ? surround(Factors.front(), "", " + 1")
                                          : surround(Factors.front(), "(", " + 1)"));
        return;
      }
      if (!flow::isQuiet(S, Context) || flow::hasLabel(S))
        return;
    }
  }

  /// How far from the start of the block \p S surely writes; zero if that is not known.
  uint64_t reachOf(const Stmt *S, const Allocation &Block) const {
    if (const auto *Set = dyn_cast<BinaryOperator>(S); Set && Set->isAssignmentOp()) {
      const auto *Element = dyn_cast<ArraySubscriptExpr>(Set->getLHS()->IgnoreParens());
      if (!Element || !isTarget(Block, Element->getBase()))
        return 0;
      std::optional<uint64_t> Index = constant(Element->getIdx());
      return Index ? llvm::SaturatingMultiply(*Index + 1, sizeOf(Element->getType())) : 0;
    }
    StringRef Name = libcName(S);
    if (Name.empty() || !isTarget(Block, cast<CallExpr>(S)->getArg(0)))
      return 0;
    const auto *Call = cast<CallExpr>(S);
    if (llvm::is_contained({"memcpy", "memmove", "mempcpy", "memset", "strncpy", "stpncpy"}, Name))
      return constant(Call->getArg(2)).value_or(0);
    if (Name != "strcpy" && Name != "stpcpy" && Name != "strcat")
      return 0;
    const auto *Text = dyn_cast<StringLiteral>(Call->getArg(1)->IgnoreParenImpCasts());
    return Text && Text->getCharByteWidth() == 1 ? Text->getString().split('\0').first.size() + 1
                                                 : 0;
  }

  void checkWrite(const Stmt *S, const Allocation &Block, uint64_t Size) const {
    if (!S || isa<LambdaExpr>(S))
      return;
    if (uint64_t Reach = reachOf(S, Block); Reach > Size) {
      if (!warn(cast<Expr>(S),
                "this write ends %0 byte%s0 past the end of a "
                "block of %1 byte%s1 [secheap]",
                Reach - Size, Size))
        return;
      note(Block.Call, "the block is allocated here, and needs at least %0 bytes") << Reach;
    }
    for (const Stmt *Child : flow::liveChildren(S, Context))
      checkWrite(Child, Block, Size);
  }

  void checkConstantWrites(const Allocation &Block, ArrayRef<const Stmt *> After) const {
    const VarDecl *Variable = Block.Variable;
    std::optional<uint64_t> Size = constantSize(Block);
    if (!Size || !Variable || !Variable->hasLocalStorage() || Variable->hasAttr<BlocksAttr>() ||
        !Variable->getType()->isPointerType() ||
        flow::touches(Body, Variable, /*AllowAssignment=*/true))
      return;
    for (const Stmt *S : After) {
      if (flow::hasLabel(S) || flow::touches(S, Variable, /*AllowAssignment=*/false))
        return;
      checkWrite(S, Block, *Size);
    }
  }

  ASTContext &Context;
  const Stmt *Body;
};

/// Templates are left out: what is wrong in one instance may be code that it never runs.
void checkFunction(const FunctionDecl &Function) {
  const ASTContext &Context = Function.getASTContext();
  const DiagnosticsEngine &Diagnostics = Context.getDiagnostics();
  if (!Function.doesThisDeclarationHaveABody() || Function.isDependentContext() ||
      Function.isTemplateInstantiation() || Function.isInvalidDecl() ||
      Diagnostics.getIgnoreAllWarnings() ||
      Context.getSourceManager().isInSystemHeader(Function.getLocation()) || hasOptedOut(Function))
    return;
  auto Allocates = [](const Stmt *S) {
    return isa<CXXNewExpr>(S) || libcName(S).ends_with("alloc");
  };
  auto IsBroken = [](const Stmt *S) { return isa<Expr>(S) && cast<Expr>(S)->containsErrors(); };
  // Most functions allocate nothing, and this look is far cheaper than the real one.
  const Stmt *Body = Function.getBody();
  if (flow::contains(Body, Allocates) && !flow::contains(Body, IsBroken))
    FunctionChecker(Function).check(Body);
}

class WarningsConsumer : public ASTConsumer {
public:
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    forEachTopLevel(Group, [](const Decl &Declaration) {
      if (const auto *Function = dyn_cast<FunctionDecl>(&Declaration))
        checkFunction(*Function);
    });
    return true;
  }

  void HandleInlineFunctionDefinition(FunctionDecl *Function) override { checkFunction(*Function); }

  /// What a precompiled header holds had its warnings when the header was compiled.
  void HandleInterestingDecl(DeclGroupRef /*Group*/) override {}
};

} // namespace

std::unique_ptr<ASTConsumer> makeWarningsConsumer() { return std::make_unique<WarningsConsumer>(); }

} // namespace secheap
