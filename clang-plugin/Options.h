// What -fplugin-arg-secheap-NAME[=VALUE] can say.
#pragma once

#include "Level.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace secheap {

struct PluginOptions {
  /// Holds memory, I/O and system calls to the array member that they write, like string calls,
  /// and loads and stores to the one that they index.
  bool StrictFields = false;
  bool Warns = true;
  Level Checked = Level::Calls;
  std::vector<std::string> IgnoreLists;
};

llvm::Expected<PluginOptions> parsePluginOptions(llvm::ArrayRef<std::string> Arguments);

} // namespace secheap
