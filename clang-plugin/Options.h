// What -fplugin-arg-secheap-NAME[=VALUE] can say.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace secheap {

struct PluginOptions {
  /// Holds memory, I/O and system calls to the array member that they write, like string calls.
  bool StrictFields = false;
};

llvm::Expected<PluginOptions> parsePluginOptions(llvm::ArrayRef<std::string> Arguments);

} // namespace secheap
