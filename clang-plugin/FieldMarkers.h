// Marks the array members that libc calls write or that are indexed, so that the pass can hold
// those accesses to them.
#pragma once

#include "clang/AST/Expr.h"
#include "clang/AST/TypeOrdering.h"

namespace secheap {

struct Row;

class FieldMarkers {
public:
  FieldMarkers(clang::ASTContext &Context, bool Strict) : Context(Context), Strict(Strict) {}

  /// \p Info is the row of the function that \p Call calls.
  void mark(clang::CallExpr &Call, const Row &Info);

  /// For an object that is loaded or stored.
  void markIndexed(clang::Expr &Object);

private:
  void markPointer(clang::Stmt *&Pointer, uint64_t OfLast);
  clang::Expr *wrap(clang::Expr *Pointer, uint64_t Bytes);
  clang::FunctionDecl *markerFor(clang::QualType Pointer);

  clang::ASTContext &Context;
  bool Strict;
  llvm::DenseMap<clang::QualType, clang::FunctionDecl *> Markers;
};

} // namespace secheap
