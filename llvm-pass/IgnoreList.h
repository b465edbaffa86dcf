// A file in clang's format that names code to leave unchecked.
#pragma once

#include "llvm/Support/Compiler.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SpecialCaseList.h"

#include <memory>

namespace llvm {
class Function;
} // namespace llvm

namespace secheap {

class IgnoreList {
public:
  /// Exported for the frontend, which refuses a bad list before it compiles anything.
  LLVM_ATTRIBUTE_VISIBILITY_DEFAULT static llvm::Expected<IgnoreList> read(llvm::StringRef Path);

  bool names(const llvm::Function &F) const;

private:
  IgnoreList() = default;

  bool has(llvm::StringRef Kind, llvm::StringRef Name) const;

  std::unique_ptr<llvm::MemoryBuffer> Text;
  std::unique_ptr<llvm::SpecialCaseList> Entries;
};

} // namespace secheap
