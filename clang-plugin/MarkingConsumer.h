// Walks the code that clang is about to generate, and leaves the marks of Markers.h in it.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class ASTContext;
} // namespace clang

namespace secheap {

std::unique_ptr<clang::ASTConsumer> makeMarkingConsumer(clang::ASTContext &Context,
                                                        bool StrictFields);

} // namespace secheap
