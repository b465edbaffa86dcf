// LLVM's C++ interface changes with each major version, and a plugin built for another one crashes
// its host without a word. So the version is compared before any other code of ours runs.
#include "llvm-c/Core.h"
#include "llvm/Config/llvm-config.h"

#include <cstdio>
#include <cstdlib>

// A host that links LLVM statically may leave the C interface out.
#pragma weak LLVMGetVersion

__attribute__((constructor(101))) static void checkHostVersion() {
  if (&LLVMGetVersion == nullptr)
    return;
  unsigned Major = 0;
  LLVMGetVersion(&Major, nullptr, nullptr);
  if (Major == LLVM_VERSION_MAJOR)
    return;
  (void)std::fprintf(stderr,
                     "error: SecHeap's plugin was built for LLVM %d but is loaded by LLVM %u; "
                     "use clang %d, or install the plugins for clang %u and name them: "
                     "`secheap flags --clang %u`, or `secheap-instrument-%u` for pkg-config\n",
                     LLVM_VERSION_MAJOR, Major, LLVM_VERSION_MAJOR, Major, Major, Major);
  std::_Exit(EXIT_FAILURE);
}
