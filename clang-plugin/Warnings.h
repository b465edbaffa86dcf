// Warns of blocks that are surely too small. docs/compiler.md lists the warnings.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
} // namespace clang

namespace secheap {

std::unique_ptr<clang::ASTConsumer> makeWarningsConsumer();

} // namespace secheap
