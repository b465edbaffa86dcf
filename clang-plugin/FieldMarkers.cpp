#include "FieldMarkers.h"

#include "CallTable.h"
#include "Handover.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"

using namespace clang;

namespace secheap {

/// Programs allocate room beyond a structure's last array, whatever size it is declared with.
static bool isTrailing(const FieldDecl &Field) {
  const FieldDecl *Last = nullptr;
  for (const FieldDecl *Each : Field.getParent()->fields())
    if (!Each->isUnnamedBitField())
      Last = Each;
  return Last == &Field;
}

/// Whether the object lies in a union, where a write may be meant for a larger alternative.
static bool liesInUnion(const Expr *Object) {
  Object = Object->IgnoreParenImpCasts();
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Object))
    return Element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType() &&
           liesInUnion(Element->getBase());
  const auto *Member = dyn_cast<MemberExpr>(Object);
  const auto *Field = Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  if (!Field || Field->getType()->isPointerType())
    return false;
  return Field->getParent()->isUnion() || liesInUnion(Member->getBase());
}

/// The size of the array member that \p Array names, or 0 if it sets no bound. An array of no
/// elements is a label for the members after it. \p OfLast is the answer for the last member.
static uint64_t boundOf(const Expr &Array, const ASTContext &Context, uint64_t OfLast) {
  const auto *Member = dyn_cast<MemberExpr>(Array.IgnoreParens());
  const auto *Field = Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  if (!Field || !Field->getType()->isConstantArrayType() || Field->getType().hasAddressSpace() ||
      Member->getType().hasAddressSpace() || liesInUnion(Member))
    return 0;
  uint64_t Bytes = Context.getTypeSizeInChars(Field->getType()).getQuantity();
  return Bytes != 0 && isTrailing(*Field) ? OfLast : Bytes;
}

static Stmt *&child(Stmt &Parent, bool Second = false) {
  return *std::next(Parent.child_begin(), Second ? 1 : 0);
}

static Stmt *&baseOf(ArraySubscriptExpr &Element) {
  return child(Element, Element.getBase() == Element.getRHS());
}

static bool isPointerCast(const Stmt &S) {
  const auto *Cast = dyn_cast<CastExpr>(&S);
  return Cast && (Cast->getCastKind() == CK_BitCast || Cast->getCastKind() == CK_NoOp);
}

void FieldMarkers::mark(CallExpr &Call, const Row &Info) {
  if (!Strict && Info.Family != abi::Family::String && Info.Family != abi::Family::Format)
    return;
  for (const abi::Access &Access : Info.boundedAccesses()) {
    auto Index = static_cast<uint8_t>(Access.pointer);
    if (!Access.writes || Index >= Call.getNumArgs())
      continue;
    // Only the outermost casts are passed: arithmetic on a cast pointer means to leave the type.
    Stmt *Argument = Call.getArg(Index);
    Stmt **Pointer = &Argument;
    while (isa<ParenExpr>(*Pointer) || isPointerCast(**Pointer))
      Pointer = &child(**Pointer);
    markPointer(*Pointer, 0);
    Call.setArg(Index, cast<Expr>(Argument));
  }
}

void FieldMarkers::markIndexed(Expr &Object) {
  // The dot of `s->items[i].count` stays in the element.
  Expr *Inner = Object.IgnoreParens();
  for (MemberExpr *Member = nullptr; (Member = dyn_cast<MemberExpr>(Inner)) && !Member->isArrow();)
    Inner = Member->getBase()->IgnoreParens();
  // What is constant may have to be evaluated, which a marker would forbid.
  if (Inner->isInstantiationDependent() || Inner->isEvaluatable(Context))
    return;
  // The last member has a start, though it may have no end.
  constexpr uint64_t Endless = uint64_t{1} << 48;
  if (auto *Element = dyn_cast<ArraySubscriptExpr>(Inner))
    markPointer(baseOf(*Element), Endless);
  else if (auto *Star = dyn_cast<UnaryOperator>(Inner); Star && Star->getOpcode() == UO_Deref)
    markPointer(child(*Star), Endless);
}

/// Descends through `p + i`, `p - i`, `&p[i]` and the rows of an array, to a member's decay.
void FieldMarkers::markPointer(Stmt *&Pointer, uint64_t OfLast) {
  auto MarkElement = [&](Expr *Object) {
    if (auto *Element = dyn_cast<ArraySubscriptExpr>(Object->IgnoreParens()))
      markPointer(baseOf(*Element), OfLast);
  };
  if (isa<ParenExpr>(Pointer)) {
    markPointer(child(*Pointer), OfLast);
  } else if (auto *Sum = dyn_cast<BinaryOperator>(Pointer); Sum && Sum->isAdditiveOp()) {
    if (Sum->getType()->isPointerType())
      markPointer(child(*Sum, Sum->getRHS()->getType()->isPointerType()), OfLast);
  } else if (auto *Address = dyn_cast<UnaryOperator>(Pointer)) {
    if (Address->getOpcode() == UO_AddrOf)
      MarkElement(Address->getSubExpr());
  } else if (auto *Decay = dyn_cast<ImplicitCastExpr>(Pointer);
             Decay && Decay->getCastKind() == CK_ArrayToPointerDecay) {
    if (uint64_t Bytes = boundOf(*Decay->getSubExpr(), Context, OfLast))
      Pointer = wrap(Decay, Bytes);
    else
      MarkElement(Decay->getSubExpr());
  }
}

Expr *FieldMarkers::wrap(Expr *Pointer, uint64_t Bytes) {
  SourceLocation Place = Pointer->getBeginLoc();
  FunctionDecl *Marker = markerFor(Pointer->getType());
  Expr *Callee = DeclRefExpr::Create(Context, {}, {}, Marker, false, Place, Marker->getType(),
                                     Context.getLangOpts().CPlusPlus ? VK_LValue : VK_PRValue);
  Callee = ImplicitCastExpr::Create(Context, Context.getPointerType(Marker->getType()),
                                    CK_FunctionToPointerDecay, Callee, nullptr, VK_PRValue, {});
  QualType SizeType = Context.getSizeType();
  Expr *Size = IntegerLiteral::Create(Context, Context.MakeIntValue(Bytes, SizeType),
                                      SizeType.getCanonicalType(), Place);
  return CallExpr::Create(Context, Callee, {Pointer, Size}, Pointer->getType(), VK_PRValue,
                          Pointer->getEndLoc(), {});
}

/// One declaration for each type of pointer keeps the AST well typed. They share their symbol.
FunctionDecl *FieldMarkers::markerFor(QualType Pointer) {
  FunctionDecl *&Marker = Markers[Pointer.getCanonicalType()];
  if (Marker)
    return Marker;
  const std::array<QualType, 2> Types{Pointer, Context.getSizeType()};
  // A linkage specification keeps C++ from mangling the name.
  DeclContext *Scope = Context.getTranslationUnitDecl();
  if (Context.getLangOpts().CPlusPlus)
    Scope = LinkageSpecDecl::Create(Context, Scope, {}, {}, LinkageSpecLanguageIDs::C, false);
  Marker = FunctionDecl::Create(Context, Scope, {}, {}, &Context.Idents.get(handover::FieldMarker),
                                Context.getFunctionType(Pointer, Types, {}), nullptr, SC_Extern);
  SmallVector<ParmVarDecl *, 2> Parameters;
  for (QualType Type : Types)
    Parameters.push_back(
        ParmVarDecl::Create(Context, Marker, {}, {}, nullptr, Type, nullptr, SC_None, nullptr));
  Marker->setParams(Parameters);
  Marker->setImplicit();
  Marker->addAttr(NoThrowAttr::CreateImplicit(Context));
  Marker->addAttr(NoDebugAttr::CreateImplicit(Context));
  return Marker;
}

} // namespace secheap
