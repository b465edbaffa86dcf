// Infers the type of each allocation, and hands its token to the pass.
#pragma once

#include "clang/AST/ExprCXX.h"

namespace secheap {

class TypeMarkers {
public:
  explicit TypeMarkers(clang::ASTContext &Context) : Context(Context) {}

  /// \p Call calls malloc or its kin, and its result is converted to \p Result.
  void mark(clang::CallExpr &Call, clang::QualType Result);
  void mark(clang::CXXNewExpr &New);
  /// Does nothing unless \p Function is std::allocator's `allocate`.
  void markIfAllocator(clang::FunctionDecl &Function);

private:
  uint64_t tokenOf(clang::QualType Type);
  bool holdsPointers(clang::QualType Type);
  clang::FunctionDecl *withToken(clang::FunctionDecl &Function, uint64_t Token);

  clang::ASTContext &Context;
  llvm::DenseMap<const clang::RecordDecl *, bool> Records;
  llvm::DenseMap<std::pair<const clang::FunctionDecl *, uint64_t>, clang::FunctionDecl *> Copies;
};

} // namespace secheap
