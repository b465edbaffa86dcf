// clang hands a consumer a namespace or an `extern "C"` block as one declaration.
#pragma once

#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclGroup.h"

namespace secheap {

/// Visits the declarations of \p Group, and in place of such a scope those that it holds.
template <typename Range>
void forEachTopLevel(Range Group, llvm::function_ref<void(clang::Decl &)> Visit) {
  using namespace clang;
  for (Decl *Each : Group) {
    if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl>(Each))
      forEachTopLevel(cast<DeclContext>(Each)->decls(), Visit);
    else
      Visit(*Each);
  }
}

} // namespace secheap
