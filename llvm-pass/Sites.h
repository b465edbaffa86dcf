// The constants that tell the runtime where a call stands in the source: abi::Site.
#pragma once

#include "secheap/abi.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"

#include <array>
#include <map>
#include <optional>
#include <tuple>

namespace secheap {

struct SourcePlace {
  llvm::StringRef File;
  llvm::StringRef Symbol; ///< Of the function that the source has there, which may be inlined.
  uint32_t Line = 0;
};
SourcePlace sourcePlaceOf(const llvm::Instruction &I);

/// The runtime has no demangler. Parameters are left out, and so is the scope where its template
/// arguments would make the names outweigh the code.
std::string readableName(llvm::StringRef Mangled);

struct SiteInfo {
  llvm::GlobalVariable *File = nullptr;
  llvm::GlobalVariable *Function = nullptr;
  uint32_t Line = 0;
  uint16_t Flags = 0;
  std::array<abi::BoundKind, 2> Bounds = {};

  bool operator<(const SiteInfo &Other) const {
    return std::tie(File, Function, Line, Flags, Bounds) <
           std::tie(Other.File, Other.Function, Other.Line, Other.Flags, Other.Bounds);
  }
};

/// Makes a module's sites, each distinct one once.
class SiteTable {
public:
  explicit SiteTable(llvm::Module &M) : M(M) {}

  /// The place of \p I, with no flags or bounds.
  SiteInfo locate(const llvm::Instruction &I);

  llvm::Constant *get(const SiteInfo &Info);

  /// The inverse of get().
  static std::optional<SiteInfo> read(llvm::Value *Site);

private:
  llvm::GlobalVariable *string(llvm::StringRef Text);
  llvm::GlobalVariable *functionName(llvm::StringRef Symbol);

  llvm::Module &M;
  llvm::StringMap<llvm::GlobalVariable *> Strings;
  llvm::StringMap<llvm::GlobalVariable *> FunctionNames;
  std::map<SiteInfo, llvm::Constant *> Sites;
};

} // namespace secheap
