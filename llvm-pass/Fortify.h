// Under _FORTIFY_SOURCE, glibc's headers put an inline wrapper around each call. All callers share
// its body, which knows neither their objects nor their names nor their opt-outs.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace secheap {

/// Inlines those wrappers ahead of the optimizer. Returns whether there were any.
bool inlineFortifyWrappers(llvm::Module &M);

} // namespace secheap
