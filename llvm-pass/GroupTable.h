// The constants that tell the runtime which accesses a check stands for: abi::v2::Group.
#pragma once

#include "Accesses.h"

#include "llvm/ADT/StringMap.h"

#include <string>

namespace secheap {

struct GroupMember {
  MemoryAccess Access;
  int64_t Offset; ///< From the group's pointer.
};

/// All of a module's groups and their strings lie in one array of bytes, which costs the compiler
/// far less than a global for each.
class GroupTable {
public:
  explicit GroupTable(llvm::Module &M) : M(M) {}

  /// The members lie in [Low, High). The result is valid once finish() has run.
  llvm::Constant *add(int64_t Low, int64_t High, llvm::ArrayRef<GroupMember> Members,
                      abi::BoundKind Bound);
  void finish();

private:
  size_t addText(llvm::StringRef Text);
  size_t addFunctionName(llvm::StringRef Symbol);
  void addWord(int64_t Word);

  llvm::Module &M;
  llvm::GlobalVariable *StandIn = nullptr;
  std::string Bytes;
  llvm::StringMap<size_t> Texts;
  llvm::StringMap<size_t> FunctionNames;
};

} // namespace secheap
