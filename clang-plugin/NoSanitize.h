// __attribute__((no_sanitize("secheap"))), a name that clang keeps in the AST but does not know.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class FunctionDecl;
class Preprocessor;
} // namespace clang

namespace secheap {

/// Whether \p Function opted out by an attribute. A lambda follows the function that holds it.
bool hasOptedOut(const clang::FunctionDecl &Function);

/// Passes the attribute on to the pass, and stops clang's warning about it.
std::unique_ptr<clang::ASTConsumer> makeNoSanitizeConsumer(clang::Preprocessor &Tokens);

} // namespace secheap
