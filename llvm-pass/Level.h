// How much of a module is checked. The level is a module flag, which lasts through the optimizer.
#pragma once

#include "llvm/IR/Module.h"

#include <optional>

namespace secheap {

enum class Level : uint8_t { Calls, Writes, All };

Level levelOf(const llvm::Module &M);
llvm::StringRef nameOf(Level Chosen);
std::optional<Level> levelNamed(llvm::StringRef Name);

/// Takes the level from the frontend, and keeps the optimizer from making accesses of its own that
/// would be reported, or from mixing code that opted out into code that did not.
bool adoptLevel(llvm::Module &M);

/// Whether \p F has another sanitizer's attribute only because adoptLevel lent it.
bool borrowsSanitizerAttribute(const llvm::Function &F);
void returnSanitizerAttribute(llvm::Function &F);

} // namespace secheap
