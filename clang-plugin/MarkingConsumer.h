// Walks the code that clang is about to generate, and leaves the marks of Handover.h in it.
#pragma once

#include "Options.h"

#include <memory>

namespace clang {
class ASTConsumer;
class ASTContext;
} // namespace clang

namespace secheap {

std::unique_ptr<clang::ASTConsumer> makeMarkingConsumer(clang::ASTContext &Context,
                                                        const PluginOptions &Options);

} // namespace secheap
