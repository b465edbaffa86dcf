// How the frontend plugin brings the pass into clang's pipelines.
#pragma once

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace secheap {

void registerPasses(llvm::PassBuilder &Builder);

} // namespace secheap
