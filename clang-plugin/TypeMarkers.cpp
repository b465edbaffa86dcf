#include "TypeMarkers.h"

#include "Handover.h"
#include "secheap/abi.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace secheap {

/// Ends the cycle in `size_t n = n;`, and keeps long sums cheap.
static constexpr unsigned MaxDepth = 8;

static bool hasToken(const FunctionDecl &Function) {
  return llvm::any_of(Function.specific_attrs<OMPAssumeAttr>(), [](const OMPAssumeAttr *A) {
    return A->getAssumption().starts_with(handover::TypeAssumption);
  });
}

static void addToken(FunctionDecl &Function, uint64_t Token) {
  Function.addAttr(OMPAssumeAttr::CreateImplicit(
      Function.getASTContext(), handover::TypeAssumption.str() + std::to_string(Token)));
}

/// The types whose sizes make up \p Size. A quotient of two sizes is a count, and names none.
static void collectSizeofs(const Expr *Size, SmallVectorImpl<QualType> &Types, unsigned Depth = 0) {
  if (!Size || Depth > MaxDepth)
    return;
  Size = Size->IgnoreParenCasts();
  if (const auto *Sizeof = dyn_cast<UnaryExprOrTypeTraitExpr>(Size)) {
    if (Sizeof->getKind() == UETT_SizeOf)
      Types.push_back(Sizeof->getTypeOfArgument());
  } else if (const auto *Operator = dyn_cast<BinaryOperator>(Size)) {
    if (Operator->isAdditiveOp() || Operator->getOpcode() == BO_Mul) {
      collectSizeofs(Operator->getLHS(), Types, Depth + 1);
      collectSizeofs(Operator->getRHS(), Types, Depth + 1);
    }
  } else if (const auto *Name = dyn_cast<DeclRefExpr>(Size)) {
    const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
    if (Variable && !isa<ParmVarDecl>(Variable))
      collectSizeofs(Variable->getInit(), Types, Depth + 1);
  }
}

static bool isPointerSizedInteger(QualType Type) {
  for (const auto *Alias = Type->getAs<TypedefType>(); Alias;
       Alias = Alias->desugar()->getAs<TypedefType>())
    if (StringRef Name = Alias->getDecl()->getName(); Name == "uintptr_t" || Name == "intptr_t")
      return true;
  return false;
}

bool TypeMarkers::holdsPointers(QualType Type) {
  Type = Context.getBaseElementType(Type).getAtomicUnqualifiedType();
  if (Type->isAnyPointerType() || Type->isReferenceType() || Type->isBlockPointerType() ||
      Type->isMemberFunctionPointerType())
    return true;
  const RecordDecl *Record = Type->getAsRecordDecl();
  Record = Record ? Record->getDefinition() : nullptr;
  if (!Record)
    return false;
  if (auto Known = Records.find(Record); Known != Records.end())
    return Known->second;

  bool Holds = llvm::any_of(Record->fields(), [&](const FieldDecl *Field) {
    return isPointerSizedInteger(Field->getType()) || holdsPointers(Field->getType());
  });
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record); Class && !Holds)
    Holds = Class->isDynamicClass() || llvm::any_of(Class->bases(), [&](const auto &Base) {
              return holdsPointers(Base.getType());
            });
  return Records[Record] = Holds;
}

uint64_t TypeMarkers::tokenOf(QualType Type) {
  if (Type.isNull() || Type->isDependentType())
    return abi::kUntyped;
  Type = Context.getBaseElementType(Type.getNonReferenceType()).getCanonicalType();
  if (Type->isIncompleteType() || Type->isFunctionType())
    return abi::kUntyped;

  // The same in every file, in C and C++, and wherever the source lies.
  PrintingPolicy Policy{LangOptions()};
  Policy.SuppressTagKeyword = true;
  Policy.AnonymousTagLocations = false;
  uint64_t Hash = llvm::xxh3_64bits(Type.getUnqualifiedType().getAsString(Policy));
  Hash = std::max<uint64_t>(Hash & ~abi::kHoldsPointers, 1);
  return holdsPointers(Type) ? Hash | abi::kHoldsPointers : Hash;
}

/// A second declaration of the same symbol, which no name lookup finds.
FunctionDecl *TypeMarkers::withToken(FunctionDecl &Function, uint64_t Token) {
  FunctionDecl *&Copy = Copies[{&Function, Token}];
  if (Copy)
    return Copy;
  // The first declaration decides the language linkage.
  FunctionDecl &First = *Function.getFirstDecl();
  Copy = FunctionDecl::Create(Context, First.getDeclContext(), Function.getBeginLoc(),
                              Function.getLocation(), Function.getDeclName(), Function.getType(),
                              Function.getTypeSourceInfo(), Function.getStorageClass());
  Copy->setLexicalDeclContext(First.getLexicalDeclContext());
  Copy->setParams(Function.parameters());
  Copy->setImplicit(Function.isImplicit());
  for (const Attr *Attribute : Function.attrs())
    Copy->addAttr(Attribute->clone(Context));
  addToken(*Copy, Token);
  return Copy;
}

static bool mayCopy(const FunctionDecl &Function) {
  return (Function.isExternC() || Function.isReplaceableGlobalAllocationFunction()) &&
         !Function.isDefined() && !hasToken(Function);
}

void TypeMarkers::mark(CallExpr &Call, QualType Result) {
  auto *Decay = dyn_cast<ImplicitCastExpr>(Call.getCallee());
  auto *Name = Decay ? dyn_cast<DeclRefExpr>(Decay->getSubExpr()->IgnoreParens()) : nullptr;
  auto *Function = Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr;
  if (!Function || !mayCopy(*Function))
    return;

  SmallVector<QualType, 4> Types;
  for (const Expr *Argument : Call.arguments())
    if (Argument->getType()->isIntegerType())
      collectSizeofs(Argument, Types);
  // posix_memalign((void **)&result, ...)
  if (Call.getType()->isIntegerType() && Call.getNumArgs() > 0)
    Result = Call.getArg(0)->IgnoreParenCasts()->getType()->getPointeeType();
  if (!Result.isNull())
    Types.push_back(Result->getPointeeType());

  // A block with several parts holds pointers if any part does.
  uint64_t Token = abi::kUntyped;
  for (QualType Type : Types)
    if (uint64_t Next = tokenOf(Type);
        Token == abi::kUntyped || (Next & ~Token & abi::kHoldsPointers) != 0)
      Token = Next;
  if (Token == abi::kUntyped)
    return;
  // The instances of a template share the old name's node, so it must stay as it is.
  Decay->setSubExpr(DeclRefExpr::Create(Context, {}, {}, withToken(*Function, Token), false,
                                        Name->getLocation(), Name->getType(),
                                        Name->getValueKind()));
}

void TypeMarkers::mark(CXXNewExpr &New) {
  FunctionDecl *Function = New.getOperatorNew();
  if (!Function || !mayCopy(*Function))
    return;
  if (uint64_t Token = tokenOf(New.getAllocatedType()); Token != abi::kUntyped)
    New.setOperatorNew(withToken(*Function, Token));
}

void TypeMarkers::markIfAllocator(FunctionDecl &Function) {
  const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Function.getDeclContext());
  if (!Class || !Function.getIdentifier() || Function.getName() != "allocate" || hasToken(Function))
    return;
  // libstdc++ does the work in a base class, which was __gnu_cxx::new_allocator before GCC 12.
  StringRef Name = Class->getName();
  bool IsStandard = Class->isInStdNamespace() ? Name == "allocator" || Name == "__new_allocator"
                                              : Name == "new_allocator";
  const TemplateArgumentList &Arguments = Class->getTemplateArgs();
  if (!IsStandard || Arguments.size() != 1 || Arguments[0].getKind() != TemplateArgument::Type)
    return;
  if (uint64_t Token = tokenOf(Arguments[0].getAsType()); Token != abi::kUntyped)
    addToken(Function, Token);
}

} // namespace secheap
